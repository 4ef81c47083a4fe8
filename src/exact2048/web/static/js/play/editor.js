// The dialog in which a board is set up for practice. Each cell is a list of tiles; typed text is read by Python.

import { post } from "../api.js";
import { BoardView } from "../board.js";
import { byId, element } from "../dom.js";
import { onSubmit, reporting } from "../results.js";

const LARGEST_OFFERED = 17;
const form = byId("editor-form");
const { rows: height, columns: width, board: text, score } = form.elements;
const problem = byId("editor-problem");
const board = new BoardView(byId("editor-board"), "Choose each cell's tile");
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
export function correctBoard(typed, points = "", message) {
  show(resized([], 4, 4));
  [text.value, score.value, problem.textContent, draft, scoreOfGame] = [typed, points, message, true, false];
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
  onSubmit(form, reporting(problem, ({ board, score }) => practise({ board, score }).then(() => (draft = false))));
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
  board.draw((cells = rows));
  [height.value, width.value] = [rows.length, rows[0].length];
  rows.forEach((row, r) => row.forEach((tile, c) => board.cover(r, c, choice(r, c, tile))));
}

function choice(r, c, tile) {
  const values = new Set([0, ...Array.from({ length: LARGEST_OFFERED }, (_, n) => 2 ** (n + 1)), tile]);
  const options = [...values].map((value) => element("option", { value, selected: value === tile && "" }, `${value || "empty"}`));
  function onchange({ target }) {
    board.draw((cells = cells.with(r, cells[r].with(c, +target.value))));
    write();
  }
  return element("select", { "aria-label": `Row ${r + 1}, column ${c + 1}`, onchange }, options);
}

const resized = (rows, down, across) =>
  Array.from({ length: down || 4 }, (_, r) => Array.from({ length: across || 4 }, (_, c) => rows[r]?.[c] ?? 0));
