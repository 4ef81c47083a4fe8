// A screenshot with the places that were read in it.

import { element, replace } from "./dom.js";

/** The part of the picture that holds the board and the score, with an outline around whatever is doubtful. */
export function pictureView(file, reading) {
  const numbers = [...reading.cells.flat(), reading.score].filter((number) => number?.box);
  const view = numbers.length ? around(numbers.map((number) => number.box), reading) : [0, 0, reading.width, reading.height];
  const [left, top, width, height] = [view[0], view[1], view[2] - view[0], view[3] - view[1]];
  const placed = (node, [x0, y0, x1, y1]) => {
    const share = (length, whole) => `${(100 * length) / whole}%`;
    const [x, y] = [share(x0 - left, width), share(y0 - top, height)];
    Object.assign(node.style, { left: x, top: y, width: share(x1 - x0, width), height: share(y1 - y0, height) });
    return node;
  };
  const outline = (number) => number.doubtful && placed(element("div", { class: "doubtful" }), number.box);

  const source = URL.createObjectURL(file);
  const image = element("img", { src: source, alt: "Your screenshot", onload: () => URL.revokeObjectURL(source) });
  const frame = element("div", { class: "picture" });
  frame.style.setProperty("--shape", width / height);
  return replace(frame, placed(image, [0, 0, reading.width, reading.height]), numbers.map(outline));
}

function around(boxes, { width, height }) {
  const [left, top, right, bottom] = [Math.min, Math.min, Math.max, Math.max].map((end, n) => end(...boxes.map((box) => box[n])));
  const margin = 0.08 * (right - left);
  return [Math.max(0, left - margin), Math.max(0, top - margin), Math.min(width, right + margin), Math.min(height, bottom + margin)];
}
