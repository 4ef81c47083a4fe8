// A screenshot with what was read drawn over it, and the ways to hand one in.

import { post, upload } from "./api.js";
import { announce, element, note, replace } from "./dom.js";
import { present, problem } from "./results.js";

export const PICTURE_TYPES = "image/png,image/jpeg,image/webp";

/**
 * A button that takes a screenshot, and the place where its reading is shown and corrected.
 * `onReading({board, score})` gets text for a form once nothing is doubtful, and `onReading(null)` until then.
 * Pictures dropped on `dropZone`, or pasted while it shows, are taken too. The node's `read(file)` takes any other.
 */
export function pictureInput({ dropZone, onReading, label = "Read a screenshot" }) {
  const shown = element("div", { class: "stack" });
  const chooser = element("input", { type: "file", accept: PICTURE_TYPES, hidden: "", "aria-label": label });
  const remove = element("button", { type: "button", class: "quiet", hidden: "", onclick: clear }, "Remove");
  const choose = element("button", { type: "button", onclick: () => chooser.click() }, label);
  let asking = null;

  function clear() {
    asking?.abort();
    remove.hidden = true;
    present(shown, async () => null);
  }

  function read(file) {
    asking?.abort();
    const { signal } = (asking = new AbortController());
    remove.hidden = false;
    onReading(null);
    return present(shown, async () => editor(file, await post(upload("picture", file), file, signal), onReading));
  }

  chooser.addEventListener("change", () => {
    if (chooser.files.length) read(chooser.files[0]);
    chooser.value = "";
  });
  if (dropZone) onPictures(dropZone, ([file]) => read(file));
  const node = element("div", { class: "picture-input" }, element("div", { class: "row" }, choose, remove, chooser), shown);
  return Object.assign(node, { read, clear });
}

/** Call `take(files)` with the pictures that are dropped on `zone`, or pasted while it shows. */
export function onPictures(zone, take) {
  const handle = (event, transfer) => {
    const files = [...(transfer?.files ?? [])].filter((file) => event.type === "drop" || file.type.startsWith("image/"));
    if (!files.length || event.defaultPrevented || !zone.checkVisibility()) return;
    event.preventDefault();
    take(files);
  };
  zone.addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
  zone.addEventListener("drop", (event) => handle(event, event.dataTransfer));
  document.addEventListener("paste", (event) => handle(event, event.clipboardData));
}

/** The picture with its reading, which cannot be changed here. */
export function pictureView(file, reading) {
  const mark = (cell) => element("span", {}, cell.doubtful ? `${cell.value ?? ""}?` : String(cell.value || ""));
  return drawing(file, reading, mark);
}

function editor(file, reading, onReading) {
  if (!reading.cells.length) return [problem({ message: reading.problem }), drawing(file, reading)];
  const field = (number, name) => {
    const input = element("input", { inputmode: "numeric", autocomplete: "off", "aria-label": name, onchange: settle });
    return Object.assign(input, { value: number?.value ?? "", ariaInvalid: String(Boolean(number?.doubtful)) });
  };
  const cells = reading.cells.map((row, r) => row.map((cell, c) => field(cell, `Row ${r + 1}, column ${c + 1}`)));
  const score = field(reading.score, "Score in the picture");
  const fields = [...cells.flat(), score];
  const confirm = element("button", { type: "button", class: "primary", onclick: confirmAll }, "The marked values are right");
  const doubts = element("div", { class: "stack" }, reading.problem && problem({ message: reading.problem }), confirm);

  function settle({ target }) {
    target.ariaInvalid = "false";
    report();
  }

  function confirmAll() {
    const unread = cells.flat().find((input) => input.ariaInvalid === "true" && !input.value.trim());
    for (const input of fields) if (input.value.trim() || input === score) input.ariaInvalid = "false";
    report();
    (unread ?? score).focus();
    if (unread) announce("Type this cell's tile, or 0 if it is empty.");
  }

  function report() {
    doubts.hidden = fields.every((input) => input.ariaInvalid === "false");
    const board = cells.map((row) => row.map((input) => input.value.replace(/[\s,]/g, "") || "0").join(",")).join("/");
    onReading(doubts.hidden ? { board, score: score.value.trim() } : null);
  }

  report();
  const scoreName = reading.score ? "Score in the picture" : "Score (none was found in the picture)";
  return [
    drawing(file, reading, (_, r, c) => cells[r][c]),
    element("label", {}, scoreName, score),
    doubts,
    note(`Check each number against the picture, and correct any that is wrong; 0 is an empty cell. ${reading.caveat}`),
  ];
}

/** The part of the picture that holds the board and the score. `mark(cell, row, column)` is put on each cell. */
function drawing(file, reading, mark) {
  const numbers = [...reading.cells.flat(), reading.score].filter((number) => number?.box);
  const view = numbers.length ? around(numbers.map((number) => number.box), reading) : [0, 0, reading.width, reading.height];
  const [left, top, width, height] = [view[0], view[1], view[2] - view[0], view[3] - view[1]];
  const placed = (node, [x0, y0, x1, y1]) => {
    const share = (length, whole) => `${(100 * length) / whole}%`;
    const [x, y] = [share(x0 - left, width), share(y0 - top, height)];
    Object.assign(node.style, { left: x, top: y, width: share(x1 - x0, width), height: share(y1 - y0, height) });
    return node;
  };
  const outline = (number, kind, ...children) =>
    number?.box && placed(element("div", { class: `${kind}${number.doubtful ? " doubtful" : ""}` }, children), number.box);

  const source = URL.createObjectURL(file);
  const image = element("img", { src: source, alt: "Your screenshot", onload: () => URL.revokeObjectURL(source) });
  const frame = element("div", { class: "picture" });
  frame.style.setProperty("--shape", width / height);
  return replace(
    frame,
    placed(image, [0, 0, reading.width, reading.height]),
    reading.cells.map((row, r) => row.map((cell, c) => outline(cell, "picture-cell", mark(cell, r, c)))),
    outline(reading.score, "picture-score"),
  );
}

function around(boxes, { width, height }) {
  const [left, top, right, bottom] = [Math.min, Math.min, Math.max, Math.max].map((end, n) => end(...boxes.map((box) => box[n])));
  const margin = 0.08 * (right - left);
  return [Math.max(0, left - margin), Math.max(0, top - margin), Math.min(width, right + margin), Math.min(height, bottom + margin)];
}
