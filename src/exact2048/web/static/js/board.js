// Drawing a board. The page always holds the latest position; animations only show how it came about.

import { element, reducedMotion, replace } from "./dom.js";

const SLIDE = { duration: 105, easing: "cubic-bezier(0.3, 0, 0.3, 1)" };
const AFTER_SLIDE = { delay: 90, duration: 140, easing: "ease-out", fill: "backwards" };
/** From one cell to the next, as a share of a cell. board.css makes each gap an eighth of one. */
const STEP_PERCENT = 112.5;
const GIANT_POWER = 14;
const NUDGES = { up: "0 -7px", right: "7px 0", down: "0 7px", left: "-7px 0" };

export class BoardView {
  #frame;
  #grid = element("div", { class: "board", role: "table" });
  #cells = [];
  #rows = [];
  #passing = [];
  #running = [];

  constructor(frame, label = "Board") {
    this.#frame = frame;
    frame.classList.add("board-frame");
    this.#grid.setAttribute("aria-label", label);
  }

  /**
   * Show `rows`. Only cells that differ are touched. A dot marks the tile at `fresh`, and arrows point out the
   * direction that was `played` and a `better` one.
   */
  draw(rows, { fresh, played, better } = {}) {
    this.#settle();
    if (rows.length !== this.#rows.length || rows[0].length !== this.#rows[0].length) this.#build(rows);
    rows.forEach((row, r) => row.forEach((value, c) => {
      if (value !== this.#rows[r][c]) this.#tileAt([r, c]).replaceWith(tile(value));
    }));
    this.#rows = rows;
    if (fresh) this.#pass(this.#tileAt(fresh), element("span", { class: "fresh" }));
    if (played && played !== better) this.#pass(this.#frame, arrow("played", "bad", played));
    if (better) this.#pass(this.#frame, arrow("better", "good", better));
    return this.#frame;
  }

  /** Lay `control` over a cell, in place of any that was there. */
  cover(row, column, control) {
    replace(this.#cells[row][column], this.#tileAt([row, column]), control);
  }

  /** Show how the position just drawn came from the server's `travels` and `spawn`. */
  animate({ travels, spawn }) {
    if (reducedMotion.matches) return;
    for (const { source, target, tile: value, merged } of travels) {
      const offset = `${(source[1] - target[1]) * STEP_PERCENT}% ${(source[0] - target[0]) * STEP_PERCENT}%`;
      if (merged) this.#merge(target, value, offset);
      else if (offset !== "0% 0%") this.#play(this.#tileAt(target), { translate: [offset, "0 0"] }, SLIDE);
    }
    if (spawn) this.#play(this.#tileAt(spawn.cell), { scale: [0, 1], opacity: [0, 1] }, AFTER_SLIDE);
  }

  /** Lean towards a wall and come back: nothing moved. */
  nudge(direction) {
    if (!reducedMotion.matches) this.#play(this.#grid, { translate: ["0 0", NUDGES[direction], "0 0"] }, 160);
  }

  #merge(target, value, offset) {
    const half = tile(value);
    half.classList.add("passing");
    half.setAttribute("aria-hidden", "true");
    this.#pass(this.#cells[target[0]][target[1]], half);
    this.#play(half, { translate: [offset, "0 0"] }, SLIDE);
    const pop = this.#play(this.#tileAt(target), { scale: [0.7, 1.14, 1], opacity: [0, 1, 1] }, AFTER_SLIDE);
    pop.onfinish = () => half.remove();
  }

  /** Show `node` until the next `draw`. */
  #pass(parent, node) {
    this.#passing.push(parent.appendChild(node));
  }

  /** Animations are listed here, because asking the browser for them makes it work out every style anew. */
  #play(node, frames, timing) {
    const animation = node.animate(frames, timing);
    this.#running.push(animation);
    return animation;
  }

  #settle() {
    for (const animation of this.#running.splice(0)) animation.cancel();
    for (const node of this.#passing.splice(0)) node.remove();
  }

  #build(rows) {
    this.#cells = rows.map((row) => row.map(() => element("div", { class: "cell", role: "cell" }, tile(0))));
    this.#rows = rows.map((row) => row.map(() => 0));
    this.#frame.style.setProperty("--rows", rows.length);
    this.#frame.style.setProperty("--columns", rows[0].length);
    replace(this.#frame, replace(this.#grid, this.#cells.map((cells) => element("div", { role: "row" }, cells))));
  }

  #tileAt([row, column]) {
    return this.#cells[row][column].firstElementChild;
  }
}

const arrow = (kind, tone, direction) => element("span", { class: `arrow ${tone} ${direction}`, role: "img", "aria-label": `${kind}: ${direction}` });

function tile(value) {
  if (!value) return element("span", { class: "unseen" }, "empty");
  const power = Math.round(Math.log2(value));
  const node = element("div", { class: power < GIANT_POWER ? "tile" : "tile giant", "data-power": power }, `${value}`);
  node.style.setProperty("--digits", `${value}`.length);
  return node;
}
