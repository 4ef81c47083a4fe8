// A review on the page: its blocks, with a board that can be moved through the game, and the curve as its scrubber.

import { BoardView } from "../board.js";
import { byId, draw, element, replace, shape } from "../dom.js";
import { number } from "../format.js";
import { problem } from "../results.js";

const STEPS = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };
const MISTAKES = { PageUp: -1, "[": -1, PageDown: 1, "]": 1 };

/** It opens at move `start`, or else where the game turned. */
export function reviewView(review, start, { save, choose }) {
  const node = draw(review.page);
  const controls = byId("review-viewer").content.cloneNode(true);
  const parts = Object.fromEntries([...controls.querySelectorAll("[data-part]")].map((part) => [part.dataset.part, part]));
  const [viewer, footer] = controls.children;
  const { scrubber } = parts;
  const board = new BoardView(parts.board, "Position");
  const curve = node.querySelector(":scope > .plot svg");
  const cursor = shape("line", { class: "cursor", y2: "100%" });
  let move = start ?? review.ending?.move ?? review.marks[0]?.move ?? review.moves;
  let chosen = start;

  function show(wanted) {
    move = Math.min(Math.max(wanted, 1), review.moves);
    const [text, , played, better, sentence] = review.positions[move - 1];
    board.draw(text.split("/").map((row) => row.split(",").map(Number)));
    board.arrows({ played, better });
    replace(parts.caption, element("b", {}, `Move ${number(move)}. `), sentence);
    Object.assign(scrubber, { value: move, ariaValueText: parts.caption.textContent });
    for (const end of curve ? ["x1", "x2"] : []) cursor.setAttribute(end, `${(100 * (move - 1)) / (curve.dataset.to - 1)}%`);
  }

  const go = (wanted) => show((chosen = wanted));
  const toMistake = (side) => go((side > 0 ? review.mistakes.find((at) => at > move) : review.mistakes.findLast((at) => at < move)) ?? move);

  /** A finger is wider than a move, so it takes a mistake that lies under it. */
  function scrub({ clientX, type }) {
    const { left, width } = curve.getBoundingClientRect();
    const perPixel = (curve.dataset.to - 1) / width;
    const at = 1 + (clientX - left) * perPixel;
    const near = type === "pointerdown" && review.marks.find((mark) => Math.abs(mark.move - at) < 8 * perPixel);
    go(near ? near.move : Math.round(at));
  }

  function practise() {
    const [text, score] = review.positions[move - 1];
    const asMistake = review.key && review.mistakes.includes(move);
    location.hash = `#play?${new URLSearchParams(asMistake ? { drill: review.key, move } : { board: text, score })}`;
  }

  function press(event) {
    if (event.altKey || event.ctrlKey || event.metaKey || document.querySelector("dialog[open]")) return;
    if (Object.hasOwn(MISTAKES, event.key)) toMistake(MISTAKES[event.key]);
    else if (Object.hasOwn(STEPS, event.key)) go(move + STEPS[event.key]);
    else return;
    event.preventDefault();
  }

  node.addEventListener("click", ({ target }) => {
    const { move: wanted, step, mistake } = target.closest("button")?.dataset ?? {};
    if (step) go(move + Number(step));
    if (mistake) toMistake(Number(mistake));
    if (!wanted) return;
    go(Number(wanted));
    viewer.scrollIntoView({ block: "nearest" });
  });
  curve?.append(cursor);
  curve?.addEventListener("pointerdown", (event) => {
    curve.setPointerCapture(event.pointerId);
    scrub(event);
  });
  curve?.addEventListener("pointermove", (event) => curve.hasPointerCapture(event.pointerId) && scrub(event));
  Object.assign(scrubber, { max: review.moves, className: curve ? "unseen" : "", oninput: () => go(scrubber.valueAsNumber) });
  parts.practise.onclick = practise;
  parts.drill.onclick = () => (location.hash = `#play?drill=${review.key}`);
  parts.drill.disabled = !review.key || review.mistakes.length === 0;
  parts.download.onclick = () => save().catch((error) => replace(parts.status, problem(error)));
  parts.download.disabled = !review.key;
  parts.other.onclick = choose;
  node.append(footer);
  if (review.moves) {
    node.querySelector(":scope > .tiles").replaceWith(viewer);
    show(move);
  }
  return { node, key: review.key, press: review.moves ? press : () => {}, chosenMove: () => chosen };
}
