// Hints and autoplay. A search only looks at the game, beside the queue of moves. Its answer is recorded, as help,
// only if it is still wanted when it comes.

import { post } from "../api.js";
import { byId, draw, replace } from "../dom.js";
import { tell } from "./status.js";

const AUTOPLAY_MILLISECONDS = 130;
const PATIENCE_MILLISECONDS = 700;

export class Adviser {
  #session;
  #autoplay = null;
  /** The game as it was when the hint that is under way was asked for. */
  #asked = null;
  #stopThinking = null;

  constructor(session) {
    this.#session = session;
  }

  async hint() {
    const session = this.#session;
    this.#setAutoplay(null);
    await session.inTurn(() => {});
    const asked = session.game;
    if (!asked?.legal.length || samePosition(asked, this.#asked)) return;
    this.#asked = asked;
    await this.#search("hint", asked, () => this.#asked === asked, async ({ hint }) => {
      session.take({ ...(await post(`games/${asked.id}/note-hint`, { revision: asked.revision })), hint }, "hint");
    });
    if (this.#asked === asked) this.#asked = null;
  }

  async toggleAutoplay() {
    if (this.#autoplay) {
      this.stop();
      return tell("Autoplay stopped.");
    }
    const session = this.#session;
    this.#asked = null;
    const run = this.#setAutoplay(Symbol());
    await session.inTurn(() => {});
    while (this.#autoplay === run && session.game?.legal.length) {
      const [asked, pause] = [session.game, new Promise((resume) => setTimeout(resume, AUTOPLAY_MILLISECONDS))];
      await this.#search("autoplay", asked, () => this.#autoplay === run, async ({ direction }) => {
        session.take(await post(`games/${asked.id}/move`, { revision: asked.revision, direction, autoplay: true }), "autoplay");
      });
      await pause;
    }
    if (this.#autoplay === run) this.stop();
  }

  /** Drop the autoplay or the hint that is under way. */
  stop() {
    this.#asked = null;
    this.#setAutoplay(null);
    this.#stopThinking?.();
  }

  async #search(route, asked, wanted, use) {
    const session = this.#session;
    const applies = () => wanted() && samePosition(asked, session.game);
    let takeBack = null;
    const timer = setTimeout(() => {
      if (applies()) this.#stopThinking = takeBack = tell("Thinking. You can play on meanwhile.");
    }, PATIENCE_MILLISECONDS);
    const answer = post(`games/${asked.id}/${route}`, { revision: asked.revision, peek: true });
    await Promise.allSettled([answer]);
    clearTimeout(timer);
    takeBack?.();
    await session.inTurn(async () => applies() && use(await answer));
  }

  #setAutoplay(run) {
    byId("autoplay").ariaPressed = run !== null;
    return (this.#autoplay = run);
  }
}

const samePosition = (one, other) => one.id === other?.id && one.revision === other.revision;

/** Show the hint that came with `game`, or clear the last one. */
export function showHint({ hint }) {
  for (const button of byId("pad").children) button.classList.toggle("best", button.dataset.command === hint?.best);
  byId("advice").hidden = !hint;
  if (!hint) return;
  replace(byId("advice"), draw(hint.page));
  tell(hint.headline, "advice");
}
