// The dialog in which a board is set up for practice. Each cell is a list of tiles; typed text is read by Python.

import { post } from "../api.js";
import { tile } from "../board.js";
import { byId, element, replace } from "../dom.js";
import { onSubmit } from "./forms.js";

const LARGEST_OFFERED = 17;
const form = byId("editor-form");
const { rows: height, columns: width, board: text, score } = form.elements;
const problem = byId("editor-problem");
let cells = [];
/** Whether the form holds something that the user has entered and not yet played. */
let draft = false;
/** Whether the score came with the board from a game, so that it must go when the board changes. */
let scoreOfGame = false;

/** Open the editor on the board of `game`, unless the user left one of their own in it. */
export function openEditor(game) {
  if (!draft) copy(game);
  byId("editor").showModal();
}

/** Open the editor on text that could not be played, so that it can be corrected. */
export function correctBoard(board, points = "", message) {
  show(resized([], 4, 4));
  [text.value, score.value, problem.textContent, draft, scoreOfGame] = [board, points, message, true, false];
  byId("editor").showModal();
}

/** `current()` gives the game on the board. */
export function bindEditor(practise, current) {
  for (const type of ["input", "change"]) form.addEventListener(type, ({ target }) => edited(target));
  byId("editor-copy").addEventListener("click", () => copy(current()));
  for (const side of [height, width]) side.addEventListener("change", () => show(resized(cells, +height.value, +width.value)));
  byId("editor-clear").addEventListener("click", () => {
    score.value = "";
    show(resized([], cells.length, cells[0].length));
  });
  text.addEventListener("input", async () => {
    const typed = text.value;
    const read = await post("games/board", { board: typed }).catch(() => null); // half typed, most likely
    if (!read || typed !== text.value) return;
    draw(read.rows);
    byId("editor-note").textContent = read.remarks.join(" ");
  });
  onSubmit(form, problem, async () => {
    await practise({ board: text.value, score: score.value });
    draft = false;
  });
}

function copy(game) {
  show(game.rows);
  [score.value, draft, scoreOfGame] = [game.score || "", false, true];
}

function edited(field) {
  if (scoreOfGame && field !== score) score.value = "";
  [draft, scoreOfGame] = [true, false];
}

function show(rows) {
  draw(rows);
  write();
}

function write() {
  text.value = cells.map((row) => row.join(",")).join("/");
  problem.textContent = byId("editor-note").textContent = "";
}

function draw(rows) {
  cells = rows.map((row) => [...row]);
  [height.value, width.value] = [rows.length, rows[0].length];
  const frame = byId("editor-board");
  frame.style.setProperty("--rows", rows.length);
  frame.style.setProperty("--columns", rows[0].length);
  replace(frame, element("div", { class: "board" }, cells.map((row, r) => element("div", {}, row.map((_, c) => cell(r, c))))));
}

function cell(r, c) {
  const values = new Set([0, ...Array.from({ length: LARGEST_OFFERED }, (_, n) => 2 ** (n + 1)), cells[r][c]]);
  const options = [...values].map((value) => element("option", { value, selected: value === cells[r][c] && "" }, `${value || "empty"}`));
  const choice = element("select", { "aria-label": `Row ${r + 1}, column ${c + 1}` }, options);
  const node = element("div", { class: "cell" }, choice);
  const paint = () => {
    node.querySelector(".tile")?.remove();
    if (cells[r][c]) node.appendChild(tile(cells[r][c])).ariaHidden = true;
  };
  choice.addEventListener("change", () => {
    cells[r][c] = +choice.value;
    paint();
    write();
  });
  paint();
  return node;
}

const resized = (rows, down, across) =>
  Array.from({ length: down || 4 }, (_, r) => Array.from({ length: across || 4 }, (_, c) => rows[r]?.[c] ?? 0));
