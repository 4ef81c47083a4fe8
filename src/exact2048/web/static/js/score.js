// The Score page: the verdict on one score, or the gap between two. The form, the pictures, the address and the answer
// are all drawn from one state, so what is judged is always what is shown.

import { post, upload } from "./api.js";
import { announce, byId, draw, note, replace } from "./dom.js";
import { checkWhole, linkTo, linkWarning } from "./link.js";
import { copy, problem } from "./results.js";
import * as question from "./score/question.js";
import { readingView } from "./score/reading.js";

const form = byId("score-form");
const result = byId("score-result");
const EXAMPLE = JSON.parse(form.dataset.example);

let state = null;
/** The request for `state`, which is aborted as soon as that changes, and the answer once it has come. */
let asking = null;
let answer = null;

const readings = question.SIDES.map((side) => {
  const [box, chooser] = [byId(`score-picture${side}`), byId(`score-picture${side}`).querySelector("input")];
  box.querySelector("[data-choose]").onclick = () => chooser.click();
  box.querySelector("[data-remove]").onclick = () => ask(question.cleared(state, side));
  chooser.onchange = () => {
    if (chooser.files.length) readPictures([...chooser.files], side);
    chooser.value = "";
  };
  return readingView(box.querySelector("[data-reading]"), {
    onType: (row, column, text) => set(question.corrected(state, side, row, column, text)),
    onLeave: () => ask(state),
    onConfirm: () => ask(question.confirmed(state, side)),
  });
});

/** A link such as #score?board=...&score=... is a question. With neither, the page stays as it was left. */
export function enter(link) {
  try {
    checkWhole(link);
  } catch (error) {
    state = question.EMPTY;
    return refuse(error.message);
  }
  if (question.FIELDS.some((name) => link.has(name))) ask(question.linked(link));
  else if (link.has("new")) set(question.EMPTY);
  else if (link.has("example") || !state) ask(question.example(EXAMPLE), link.has("example"));
  else if (answer) showAddress();
}

export const drop = ({ files }) => readPictures([...files]);

export function paste(event) {
  const pictures = [...event.clipboardData.files].filter((file) => file.type.startsWith("image/"));
  if (!pictures.length) return;
  event.preventDefault();
  readPictures(pictures);
}

function set(next) {
  asking?.abort();
  [state, answer] = [next, null];
  for (const field of form.querySelectorAll("[name]")) if (field.value !== state.fields[field.name]) field.value = state.fields[field.name];
  question.SIDES.forEach((side, index) => {
    const picture = state.pictures[side];
    const hasCells = Boolean(picture && (!picture.reading || picture.reading.cells.length));
    form.elements[`board${side}`].closest("label").hidden = hasCells;
    form.elements[`score${side}`].ariaInvalid = String(Boolean(picture?.problem && picture.reading.score?.doubtful));
    byId(`score-picture${side}`).querySelector("[data-remove]").hidden = !picture;
    readings[index](picture, question.cellsOf(state, side));
  });
  const waiting = question.waiting(state);
  byId("score-example").hidden = !state.isExample;
  byId("score-unseen").hidden = form.elements.board.closest("label").hidden && !state.fields.top_tile && !state.fields.size;
  byId("score-link").disabled = Boolean(waiting);
  byId("score-confirm").hidden = Boolean(waiting) || !(state.fields.covered || state.fields.covered_b);
  replace(byId("score-copied"));
  showAddress();
  show(note(waiting || "Press Explain to judge what the form now shows."));
}

async function ask(next, reveal = true) {
  set(next);
  if (question.waiting(state)) return;
  const { signal } = (asking = new AbortController());
  show(note("Working it out."));
  result.ariaBusy = true;
  const found = await post("score", question.asked(state), signal).catch((error) => error);
  if (signal.aborted) return;
  answer = found.page && found;
  showAddress();
  show(answer ? draw(answer.page) : problem(found), reveal);
}

/** While the user goes from cell to cell, the verdict comes to them. Otherwise they are taken to it. */
function show(content, reveal = false) {
  result.ariaBusy = false;
  replace(result, content);
  byId("score-text").disabled = !answer;
  const headline = result.querySelector(".answer, .problem");
  replace(byId("score-peek"), headline?.cloneNode(true));
  if (!headline || byId("view-score").hidden) return;
  announce(headline.innerText);
  const { top, bottom } = headline.getBoundingClientRect();
  if (reveal && !document.activeElement.closest(".corrections") && (top < 0 || bottom > innerHeight - 100)) byId("score-answer").scrollIntoView();
}

function showAddress() {
  if (byId("view-score").hidden) return;
  history.replaceState(null, "", answer && !state.isExample ? linkTo("score", question.asked(state)) : "#score");
}

/** One picture is judged, and two are compared. */
export function readPictures(files, side = "") {
  const other = files.find((file) => file.type && !file.type.startsWith("image/"));
  if (other) return refuse(`“${other.name}” is not a picture. The Audit page takes replays, saves and tables.`);
  if (files.length > 2) return refuse("This page compares two pictures. The Audit page takes any number.");
  if (files.length === 1) return readPicture(files[0], side);
  set(question.EMPTY);
  files.forEach((file, index) => readPicture(file, question.SIDES[index]));
}

function refuse(message) {
  set(state);
  show(problem({ message }), true);
}

async function readPicture(file, side) {
  set(question.chosen(state ?? question.EMPTY, side, file));
  const picture = state.pictures[side];
  const reading = await post(upload("picture", file), file).catch((error) => ({ cells: [], problem: error.message }));
  if (state.pictures[side] !== picture) return;
  ask(question.read(state, side, reading));
  showDoubt();
}

function showDoubt() {
  const doubt = form.querySelector("[data-reading] .problem");
  if (!doubt) return;
  announce(doubt.innerText);
  doubt.parentNode.scrollIntoView({ block: "end" });
}

const AFRESH = "Whoever opens the link gets the verdict worked out afresh.";
byId("score-link").onclick = () => copy(linkTo("score", question.asked(state)), byId("score-copied"), linkWarning() || AFRESH);
byId("score-text").onclick = () => copy(answer.text, byId("score-copied"));
byId("score-confirm").onclick = () => ask(question.SIDES.reduce(question.confirmed, state));
byId("score-clear").onclick = () => {
  set(question.EMPTY);
  form.elements.board.focus();
};
form.addEventListener("focusin", ({ target }) => state.isExample && target.select?.());
form.addEventListener("input", ({ target }) => target.name && set(question.typed(state, target.name, target.value)));
form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (!event.submitter?.contains(document.activeElement)) document.activeElement.blur(); // a phone then puts its keyboard away
  ask(state);
  showDoubt();
});
