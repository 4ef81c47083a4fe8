// Drawing a board. The page always holds the latest position; animations only show how it came about.

import { element, reducedMotion, replace } from "./dom.js";

const SLIDE = { duration: 105, easing: "cubic-bezier(0.3, 0, 0.3, 1)" };
const AFTER_SLIDE = { delay: 90, duration: 140, easing: "ease-out", fill: "backwards" };
const GIANT_POWER = 14;
const NUDGES = { up: "0 -7px", right: "7px 0", down: "0 7px", left: "-7px 0" };

export class BoardView {
  #frame;
  #grid = element("div", { class: "board", role: "table" });
  #cells = [];
  #rows = [];
  #fresh = null;
  #passing = [];

  constructor(frame, label = "Board") {
    this.#frame = frame;
    frame.classList.add("board-frame");
    this.#grid.setAttribute("aria-label", label);
  }

  /** Show `rows`, with a dot on the tile at `fresh` if that is given. Only cells that differ are touched. */
  draw(rows, fresh = null) {
    this.#settle();
    if (rows.length !== this.#rows.length || rows[0].length !== this.#rows[0].length) this.#build(rows);
    rows.forEach((row, r) => row.forEach((value, c) => {
      if (value === this.#rows[r][c]) return;
      replace(this.#cells[r][c], value ? tile(value) : element("span", { class: "unseen" }, "empty"));
    }));
    this.#rows = rows;
    this.#fresh?.classList.remove("fresh");
    this.#fresh = fresh && this.#tileAt(fresh);
    this.#fresh?.classList.add("fresh");
  }

  /** Show how the position just drawn came from the server's `travels` and `spawn`. */
  animate({ travels, spawn }) {
    if (reducedMotion.matches) return;
    const step = this.#step();
    for (const { source, target, tile: value, merged } of travels) {
      const offset = `${(source[1] - target[1]) * step}px ${(source[0] - target[0]) * step}px`;
      if (merged) this.#merge(target, value, offset);
      else if (offset !== "0px 0px") this.#tileAt(target).animate({ translate: [offset, "0 0"] }, SLIDE);
    }
    if (spawn) this.#tileAt(spawn.cell).animate({ scale: [0, 1], opacity: [0, 1] }, AFTER_SLIDE);
  }

  /** Lean towards a wall and come back: nothing moved. */
  nudge(direction) {
    if (!reducedMotion.matches) this.#grid.animate({ translate: ["0 0", NUDGES[direction], "0 0"] }, 160);
  }

  #merge(target, value, offset) {
    const half = tile(value);
    half.classList.add("passing");
    half.setAttribute("aria-hidden", "true");
    this.#cells[target[0]][target[1]].append(half);
    this.#passing.push(half);
    half.animate({ translate: [offset, "0 0"] }, SLIDE);
    const pop = this.#tileAt(target).animate({ scale: [0.7, 1.14, 1], opacity: [0, 1, 1] }, AFTER_SLIDE);
    pop.onfinish = () => half.remove();
  }

  #settle() {
    for (const animation of this.#grid.getAnimations({ subtree: true })) animation.finish();
    for (const half of this.#passing.splice(0)) half.remove();
  }

  #build(rows) {
    this.#cells = rows.map((row) => row.map(() => element("div", { class: "cell", role: "cell" })));
    this.#rows = rows.map((row) => row.map(() => null));
    this.#frame.style.setProperty("--rows", rows.length);
    this.#frame.style.setProperty("--columns", rows[0].length);
    replace(this.#frame, replace(this.#grid, this.#cells.map((cells) => element("div", { role: "row" }, cells))));
  }

  #tileAt([row, column]) {
    return this.#cells[row][column].firstElementChild;
  }

  /** The distance between neighbouring cells, in pixels. */
  #step() {
    const [first, second] = this.#cells.flat().slice(0, 2).map((cell) => cell.getBoundingClientRect());
    return Math.hypot(second.x - first.x, second.y - first.y);
  }
}

/** A board that never changes. */
export function stillBoard(rows, label) {
  const frame = element("div");
  new BoardView(frame, label).draw(rows);
  return frame;
}

export function tile(value) {
  const power = Math.round(Math.log2(value));
  const node = element("div", { class: power < GIANT_POWER ? "tile" : "tile giant", "data-power": power }, `${value}`);
  node.style.setProperty("--digits", `${value}`.length);
  return node;
}
