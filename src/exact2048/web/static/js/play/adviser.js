// Hints and autoplay. A search only looks at the game, beside the queue of moves. Its answer is recorded, as help,
// only if it is still wanted when it comes.

import { post } from "../api.js";
import { byId, draw, replace } from "../dom.js";
import { tell } from "./status.js";

const AUTOPLAY_MILLISECONDS = 130;
const PATIENCE_MILLISECONDS = 700;

export class Adviser {
  #session;
  /** The hint or autoplay under way, or null: its `route`, and `takeBack` for what it has said. */
  #task = null;

  constructor(session) {
    this.#session = session;
  }

  hint() {
    if (this.#task?.route !== "hint") this.#advise("hint");
  }

  toggleAutoplay() {
    if (this.#task?.route !== "autoplay") return this.#advise("autoplay");
    this.stop();
    tell("Autoplay stopped.");
  }

  /** Drop the autoplay or the hint that is under way. */
  stop() {
    this.#task?.takeBack?.();
    this.#task = null;
    byId("autoplay").ariaPressed = false;
  }

  async #advise(route) {
    this.stop();
    const task = (this.#task = { route });
    byId("autoplay").ariaPressed = route === "autoplay";
    await this.#session.inTurn(() => {});
    while (this.#task === task && this.#session.game?.legal.length) {
      const search = this.#search(task, this.#session.game);
      await Promise.all([search, route === "autoplay" && new Promise((resume) => setTimeout(resume, AUTOPLAY_MILLISECONDS))]);
      if (route === "hint") break;
    }
    if (this.#task === task) this.stop();
  }

  async #search(task, { id, revision }) {
    const session = this.#session;
    const applies = () => this.#task === task && session.game?.id === id && session.game.revision === revision;
    const timer = setTimeout(() => applies() && (task.takeBack = tell("Thinking. You can play on meanwhile.")), PATIENCE_MILLISECONDS);
    const answer = post(`games/${id}/${task.route}`, { revision, peek: true });
    await Promise.allSettled([answer]);
    clearTimeout(timer);
    task.takeBack?.();
    await session.inTurn(async () => {
      if (!applies()) return;
      const { hint, direction } = await answer;
      const [action, details] = hint ? ["note-hint", {}] : ["move", { direction, autoplay: true }];
      session.take({ ...(await post(`games/${id}/${action}`, { revision, ...details })), hint }, task.route);
    });
  }
}

/** Show the hint that came with `game`, or clear the last one. */
export function showHint({ hint }) {
  for (const button of byId("pad").children) button.classList.toggle("best", button.dataset.command === hint?.best);
  byId("advice").hidden = !hint;
  if (!hint) return;
  replace(byId("advice"), draw(hint.page));
  tell(hint.headline, "advice");
}
