// A review on the page: its blocks, with the viewer in place of its board, and the curve as a second scrubber.

import { byId, draw, element, shape } from "../dom.js";
import { number } from "../format.js";
import { reporting } from "../results.js";
import { partsOf, Viewer } from "../viewer.js";

const MISTAKE_KEYS = { PageUp: "earlier", "[": "earlier", PageDown: "later", "]": "later" };

/** It opens at move `start`, or else where the game turned. */
export function reviewView({ page, positions, mistakes, marks, key, ...review }, start, { save, choose }) {
  const node = draw(page);
  const controls = byId("review-controls").content.cloneNode(true);
  const parts = partsOf(controls);
  const curve = node.querySelector(":scope > .plot svg");
  const cursor = curve?.appendChild(shape("line", { class: "cursor", y2: "100%" }));
  const opening = start ?? review.ending?.move ?? marks[0]?.move ?? review.moves;
  const viewer = new Viewer(1, review.moves, "Move", (move) => {
    const [text, , played, better, sentence] = positions[move - 1];
    for (const end of ["x1", "x2"]) cursor?.setAttribute(end, `${(100 * (move - 1)) / (curve.dataset.to - 1)}%`);
    const rows = text.split("/").map((row) => row.split(",").map(Number));
    return { rows, played, better, caption: [element("strong", {}, `Move ${number(move)}. `), sentence] };
  });

  /** A finger is wider than a move, so it takes a mistake that lies under it. */
  function scrub({ clientX, type, pointerId }) {
    if (type === "pointerdown") curve.setPointerCapture(pointerId);
    const { left, width } = curve.getBoundingClientRect();
    const perPixel = (curve.dataset.to - 1) / width;
    const at = 1 + (clientX - left) * perPixel;
    const near = type === "pointerdown" && marks.find((mark) => Math.abs(mark.move - at) < 8 * perPixel);
    if (curve.hasPointerCapture(pointerId)) viewer.show(near ? near.move : Math.round(at));
  }

  function practise() {
    const [move, [board, score]] = [viewer.position, positions[viewer.position - 1]];
    location.hash = `#play?${new URLSearchParams(key && mistakes.includes(move) ? { drill: key, move } : { board, score })}`;
  }

  function press(event) {
    if (!Object.hasOwn(MISTAKE_KEYS, event.key)) return viewer.press(event);
    event.preventDefault();
    parts[MISTAKE_KEYS[event.key]].click();
  }

  for (const type of ["pointerdown", "pointermove"]) curve?.addEventListener(type, scrub);
  for (const move of mistakes) viewer.mark("bad", move);
  parts.earlier.onclick = () => viewer.jump(mistakes.findLast((move) => move < viewer.position) ?? viewer.position);
  parts.later.onclick = () => viewer.jump(mistakes.find((move) => move > viewer.position) ?? viewer.position);
  parts.practise.onclick = practise;
  Object.assign(parts.drill, { disabled: !key || !mistakes.length, onclick: () => (location.hash = `#play?drill=${key}`) });
  Object.assign(parts.download, { disabled: !key, onclick: reporting(parts.problem, save) });
  parts.other.onclick = choose;
  viewer.parts.more.append(parts.earlier, parts.later, parts.practice);
  node.append(controls);
  if (review.moves) {
    node.querySelector(":scope > .tiles").replaceWith(viewer.node);
    viewer.show(opening);
  }
  return { node, key, press: review.moves ? press : () => {}, chosenMove: () => (viewer.position === opening ? start : viewer.position) };
}
