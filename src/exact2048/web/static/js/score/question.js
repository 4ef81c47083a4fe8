// The one state of the Score page. Each function gives the next state, and changes none.
//
// `fields` is all that is judged, and all that a link holds. `pictures` has, for each side that has one, its `file`, the
// `reading` once it has come, and the `problem` that holds back a verdict until the user confirms the reading.

export const SIDES = ["", "_b"];
const OF_A_SIDE = ["board", "score", "covered"];
export const FIELDS = [...SIDES.flatMap((side) => OF_A_SIDE.map((name) => name + side)), "top_tile", "size"];

const blank = (names) => Object.fromEntries(names.map((name) => [name, ""]));
const withFields = (state, fields) => ({ ...state, fields: { ...state.fields, ...fields } });
const withPicture = (state, side, picture) => ({ ...state, pictures: { ...state.pictures, [side]: picture } });

export const EMPTY = { fields: blank(FIELDS), pictures: {}, isExample: false };

export const example = (fields) => ({ ...withFields(EMPTY, fields), isExample: true });

export const linked = (link) => withFields(EMPTY, Object.fromEntries(FIELDS.map((name) => [name, link.get(name) ?? ""])));

/** No part of the example is ever judged together with the user's own input. */
const own = (state) => (state.isExample ? EMPTY : state);

/** `covered` lists what a picture did not show: cells by their numbers, and "s" for the score. */
const uncovered = (state, side, isTyped) => ({
  [`covered${side}`]: state.fields[`covered${side}`].split(",").filter((entry) => !isTyped(entry.replace("f", ""))).join(","),
});

/** What the user types no longer counts as covered. */
export function typed(state, name, text) {
  const side = name.endsWith("_b") ? "_b" : "";
  const isTyped = (entry) => name === (entry === "s" ? `score${side}` : `board${side}`);
  return withFields(own(state), { ...uncovered(own(state), side, isTyped), [name]: text });
}

export const cleared = (state, side) => withPicture(withFields(own(state), blank(OF_A_SIDE.map((name) => name + side))), side, null);

/** A new picture A is a new question, unless B is a picture too. */
export function chosen(state, side, file) {
  const rest = side || state.pictures._b ? cleared(state, side) : EMPTY;
  return withPicture(withFields(rest, { top_tile: "", size: "" }), side, { file });
}

/** A score that was typed while the picture was being read is kept. */
export function read(state, side, reading) {
  const board = reading.cells.map((row) => row.map((cell) => cell.value ?? "?").join(",")).join("/");
  const score = state.fields[`score${side}`] || String(reading.score?.value ?? "");
  const filled = withFields(state, { [`board${side}`]: board, [`score${side}`]: score, [`covered${side}`]: reading.covered ?? "" });
  return withPicture(filled, side, { file: state.pictures[side].file, reading, problem: reading.problem });
}

export const cellsOf = (state, side) => state.fields[`board${side}`].split("/").map((row) => row.split(","));

export function corrected(state, side, row, column, text) {
  const cells = cellsOf(state, side);
  cells[row][column] = text.replace(/[\s,/]/g, "") || "0";
  const isTyped = (entry) => entry === String(row * cells[0].length + column);
  return withFields(state, { ...uncovered(state, side, isTyped), [`board${side}`]: cells.join("/") });
}

export function confirmed(state, side) {
  const picture = state.pictures[side];
  return withPicture(withFields(state, { [`covered${side}`]: "" }), side, picture && { ...picture, problem: null });
}

/** Why there can be no verdict yet, or "". */
export function waiting({ fields, pictures }) {
  const given = Object.values(pictures).filter(Boolean);
  if (given.some((picture) => !picture.reading)) return "The picture is being read.";
  if (given.some((picture) => picture.problem && picture.reading.cells.length)) return "The verdict follows once you have checked what was read.";
  return ["board", "score", "top_tile"].some((name) => fields[name].trim()) ? "" : "Give a screenshot, or type a board and its score.";
}

/** The fields that are sent, and that a link holds. */
export const asked = (state) => Object.fromEntries(Object.entries(state.fields).filter(([, text]) => text.trim()));
