// Drawing a board. The page always holds the latest position; animations only show how it came about.

import { element, reducedMotion, replace, shape } from "./dom.js";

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
  #fresh = null;
  #passing = [];
  #running = [];
  #arrows = null;

  constructor(frame, label = "Board") {
    this.#frame = frame;
    frame.classList.add("board-frame");
    this.#grid.setAttribute("aria-label", label);
  }

  /** Show `rows`, with a dot on the tile at `fresh` if that is given. Only cells that differ are touched. */
  draw(rows, fresh = null) {
    this.#settle();
    this.#arrows?.remove();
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
    for (const { source, target, tile: value, merged } of travels) {
      const offset = `${(source[1] - target[1]) * STEP_PERCENT}% ${(source[0] - target[0]) * STEP_PERCENT}%`;
      if (merged) this.#merge(target, value, offset);
      else if (offset !== "0% 0%") this.#play(this.#tileAt(target), { translate: [offset, "0 0"] }, SLIDE);
    }
    if (spawn) this.#play(this.#tileAt(spawn.cell), { scale: [0, 1], opacity: [0, 1] }, AFTER_SLIDE);
  }

  /** Point out the move that was `played` and a `better` one, each a direction or null, until the next `draw`. */
  arrows({ played = null, better = null }) {
    this.#arrows?.remove();
    const moves = Object.entries({ played: played === better ? null : played, better }).filter(([, direction]) => direction);
    this.#arrows = element("div", { class: "arrows" }, moves.map(([kind, direction]) => arrow(kind, direction)));
    this.#frame.append(this.#arrows);
  }

  /** Lean towards a wall and come back: nothing moved. */
  nudge(direction) {
    if (!reducedMotion.matches) this.#play(this.#grid, { translate: ["0 0", NUDGES[direction], "0 0"] }, 160);
  }

  #merge(target, value, offset) {
    const half = tile(value);
    half.classList.add("passing");
    half.setAttribute("aria-hidden", "true");
    this.#cells[target[0]][target[1]].append(half);
    this.#passing.push(half);
    this.#play(half, { translate: [offset, "0 0"] }, SLIDE);
    const pop = this.#play(this.#tileAt(target), { scale: [0.7, 1.14, 1], opacity: [0, 1, 1] }, AFTER_SLIDE);
    pop.onfinish = () => half.remove();
  }

  /** Animations are listed here, because asking the browser for them makes it work out every style anew. */
  #play(node, frames, timing) {
    const animation = node.animate(frames, timing);
    this.#running.push(animation);
    return animation;
  }

  #settle() {
    for (const animation of this.#running.splice(0)) animation.cancel();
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
}

/** A board that never changes. `moves` is what `BoardView.arrows` takes. */
export function stillBoard(rows, label, moves = null) {
  const frame = element("div");
  const view = new BoardView(frame, label);
  view.draw(rows);
  if (moves) view.arrows(moves);
  return frame;
}

/** It stands at the wall that the move leads to, so that it covers no number. */
function arrow(kind, direction) {
  const attributes = { class: `arrow ${kind} ${direction}`, viewBox: "0 0 24 24", role: "img", "aria-label": `${kind}: ${direction}` };
  return shape("svg", attributes, shape("circle", { cx: 12, cy: 12, r: 11 }), shape("path", { d: "M12 18V6M7 11l5-5 5 5" }));
}

export function tile(value) {
  const power = Math.round(Math.log2(value));
  const node = element("div", { class: power < GIANT_POWER ? "tile" : "tile giant", "data-power": power }, `${value}`);
  node.style.setProperty("--digits", `${value}`.length);
  return node;
}
