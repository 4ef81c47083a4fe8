// The game in this tab. Actions go to the server one at a time and in order, and only its answers are shown.

import { get, post, Refusal, upload } from "../api.js";

const QUIET_MILLISECONDS = 400;
const GONE_ON = "This game has gone on in another window. This is where it stands now.";

export class Session {
  /** The server's latest view of the game, or null before the first. */
  game = null;
  #tail = Promise.resolve();
  #failures = 0;
  #listener;
  #tabs = new BroadcastChannel("exact2048 games");
  #quiet;

  /**
   * `listener` has show(game, action, before), failed(refusal), and interrupted(game, message) for when the game on
   * the board went on or went away elsewhere. Its changedElsewhere() is called once another tab has paused in its play.
   */
  constructor(listener) {
    this.#listener = listener;
    this.#tabs.onmessage = () => {
      clearTimeout(this.#quiet);
      this.#quiet = setTimeout(() => listener.changedElsewhere(), QUIET_MILLISECONDS);
    };
  }

  /**
   * Run `step` after all earlier ones. If one of those fails it is dropped, since it was meant for a board
   * that never came about.
   */
  inTurn(step) {
    const failures = this.#failures;
    return (this.#tail = this.#tail.then(async () => {
      if (failures !== this.#failures) return;
      try {
        await step();
      } catch (error) {
        await this.#recover(error).catch((again) => this.#listener.failed(again));
        this.#failures++;
      }
    }));
  }

  /** A move, undo, keep-playing or autoplay. */
  act(action, details = {}) {
    return this.inTurn(async () => {
      if (!this.game) return this.take(await post("games/resume", {}), "open");
      const { id, revision } = this.game;
      this.take(await post(`games/${id}/${action}`, { revision, ...details }), action);
    });
  }

  /**
   * Put on the board the game that a route gives, for these fields and perhaps a file. The library drops the game that
   * is left if it holds nothing. A refusal is the caller's to show.
   */
  open(path, fields = {}, file = null) {
    const opened = this.#tail.then(async () => {
      const all = this.game ? { ...fields, leaving: this.game.id } : fields;
      this.take(await (file ? post(upload(path, file, all), file) : post(path, all)), "open");
    });
    this.#tail = opened.catch(() => {});
    return opened;
  }

  /** Load the game played last, or find out what has changed elsewhere. */
  refresh() {
    return this.inTurn(async () => {
      if (!this.game) return this.take(await post("games/resume", {}), "open");
      const game = await get(`games/${this.game.id}`);
      if (game.revision === this.game.revision) this.take(game, "refresh");
      else this.#interrupt(game, GONE_ON);
    });
  }

  take(game, action) {
    const before = this.game;
    this.game = game;
    this.#listener.show(game, action, before);
    if (action !== "refresh") this.#tabs.postMessage(null);
  }

  async #recover(error) {
    if (!(error instanceof Refusal)) reportError(error);
    if (error.status === 409) this.#interrupt(await get(`games/${this.game.id}`), GONE_ON);
    else if (error.status === 404) await this.#replaceMissing(error.details.cause);
    else this.#listener.failed(error);
  }

  async #replaceMissing(cause) {
    const [gone, game] = [this.game, await post("games/resume", {})];
    // A game that holds nothing is dropped when another window leaves it, and that is no loss to speak of.
    if (gone.disposable) this.take(game, "open");
    else this.#interrupt(game, `Game ${gone.id} cannot be played: ${cause}. This is game ${game.id}.`);
  }

  #interrupt(game, message) {
    this.game = game;
    this.#listener.interrupted(game, message);
  }
}
