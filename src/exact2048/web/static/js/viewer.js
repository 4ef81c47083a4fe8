// A board that is moved through a game, for an audit and for a review. Scrubbing only looks a position up and draws it.

import { BoardView } from "./board.js";
import { announce, byId, element, replace } from "./dom.js";
import { number } from "./format.js";

const MOVE_MILLISECONDS = 140;
const KEY_STEPS = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

/** The nodes under `root` that have a data-part, by its value. */
export const partsOf = (root) => Object.fromEntries([...root.querySelectorAll("[data-part]")].map((part) => [part.dataset.part, part]));

export class Viewer {
  node = byId("viewer-template").content.firstElementChild.cloneNode(true);
  parts = partsOf(this.node);
  position = 0;
  #board = new BoardView(this.parts.board, "Position");
  #timer = null;

  /** `describe(position)` gives its `rows`, its `caption`, and the options of `BoardView.draw`. `label` names the field. */
  constructor(first, last, label, describe) {
    Object.assign(this, { first, last, describe });
    const { scrubber, number: field, play } = this.parts;
    Object.assign(scrubber, { min: first, max: last, oninput: () => this.show(scrubber.valueAsNumber) });
    Object.assign(field, { oninput: () => field.setCustomValidity(""), onchange: () => this.#goToTyped(field) }).before(label);
    Object.assign(this.node, { viewer: this, onkeydown: (event) => this.press(event) });
    play.onclick = () => this.#play(!this.#timer);
    for (const button of this.node.querySelectorAll("[data-step]")) button.onclick = () => this.jump(this.position + Number(button.dataset.step));
  }

  /** Mark positions `from` to `to` above the scrubber. */
  mark(kind, from, to = from) {
    const tick = this.parts.track.appendChild(element("span", { class: kind }));
    const share = (position) => (Math.min(position, this.last) - this.first) / (this.last - this.first || 1);
    tick.style.cssText = `--from: ${share(from)}; --to: ${share(to)}`;
  }

  jump(position) {
    this.#play(false);
    this.show(position);
    this.parts.board.scrollIntoView({ block: "nearest" });
    announce(this.parts.scrubber.ariaValueText);
  }

  show(position) {
    this.position = this.parts.scrubber.value = this.parts.number.value = Math.min(Math.max(position, this.first), this.last);
    const { rows, caption, ...options } = this.describe(this.position);
    this.#board.draw(rows, options);
    this.parts.scrubber.ariaValueText = replace(this.parts.caption, caption).textContent;
  }

  /** The arrow keys step. Fields, and the scrubber, have their own use for them. */
  press(event) {
    const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
    if (!Object.hasOwn(KEY_STEPS, event.key) || modified || event.target.matches("input, select, textarea")) return;
    event.preventDefault();
    this.jump(this.position + KEY_STEPS[event.key]);
  }

  #goToTyped(field) {
    const typed = field.value.trim();
    if (/^(\d+|\d{1,3}([, ]\d{3})+)$/.test(typed)) return this.jump(Number(typed.replace(/\D/g, "")));
    field.setCustomValidity(`Type a whole number from ${this.first} to ${number(this.last)}.`);
    field.reportValidity();
  }

  #play(playing) {
    clearInterval(this.#timer);
    if (playing && this.position === this.last) this.show(this.first);
    const step = () => (this.position < this.last && this.node.checkVisibility() ? this.show(this.position + 1) : this.#play(false));
    this.#timer = playing ? setInterval(step, MOVE_MILLISECONDS) : null;
    this.parts.play.ariaPressed = playing;
  }
}

// Words that name a move lead the viewer in their card to it.
document.addEventListener("click", ({ target }) => {
  if (target.dataset?.move) target.closest(".card").querySelector(".replay")?.viewer.jump(Number(target.dataset.move));
});
