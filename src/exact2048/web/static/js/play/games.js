// The dialog of saved games: resume, audit, export, delete and import.

import { download, get, request, upload } from "../api.js";
import { stillBoard } from "../board.js";
import { byId, element, note, replace } from "../dom.js";
import { rowsOf } from "../format.js";
import { onSubmit } from "./forms.js";
import { progress } from "./speech.js";

const PAGE = 25;
const WHEN = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });
let shown = PAGE;
let player;

/** `owner` has resume(id), add(pathWith, file), currentId() and deleted(id). */
export function bindGames(owner) {
  player = owner;
  byId("games-more").addEventListener("click", reporting(() => list(shown + PAGE)));
  byId("games-list").addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault());
  const form = byId("import-form");
  const { file, text } = form.elements;
  // Only one of the two can be imported, so the one that was given last empties the other.
  file.addEventListener("change", () => file.files.length && (text.value = ""));
  text.addEventListener("input", () => (file.value = ""));
  onSubmit(form, byId("games-problem"), () => importSave(form));
}

export const openGames = reporting(() => {
  byId("games").showModal();
  return list(PAGE);
});

async function list(count) {
  const games = await get(`games?limit=${count + 1}`);
  shown = count;
  replace(byId("games-list"), games.slice(0, count).map(entry));
  byId("games-more").hidden = games.length <= count;
}

function entry(game) {
  const button = (label, action) =>
    element("button", { "aria-label": `${label} game ${game.id}`, onclick: reporting(action) }, label);
  const state = [game.id === player.currentId() && "on the board", game.status !== "playing" && game.status];
  const facts = [game.size.replace("x", " × "), WHEN.format(new Date(game.played)), ...state, ...game.unranked];
  return element("li", {},
    element("div", { "aria-hidden": "true" }, stillBoard(rowsOf(game.board))),
    element("div", {}, element("h3", {}, `Game ${game.id}: ${progress(game)}`), note(facts.filter(Boolean).join(" · "))),
    element("div", { class: "row" },
      button("Resume", () => player.resume(game.id)),
      button("Audit", () => (location.hash = `audit?game=${game.id}`)),
      button("Export", () => exportGame(game.id)),
      button("Delete", (event) => remove(game.id, event)),
    ),
  );
}

async function exportGame(id) {
  const { name, headers } = await download("GET", `games/${id}/export?format=${byId("export-format").value}`);
  const [losses, warnings] = ["Losses", "Warnings"].map((kind) => JSON.parse(headers.get(`Exact2048-${kind}`)));
  byId("games-note").textContent = [`Exported ${name}.`, losses.length ? `Left out: ${losses.join("; ")}.` : [], warnings].flat().join(" ");
}

/** The first press only asks. So do a double click and a key that is held, which are one gesture. */
async function remove(id, { target: button, detail: clicks }) {
  const label = (text) => Object.assign(button, { textContent: text, ariaLabel: `${text} game ${id}` });
  if (!button.classList.contains("danger")) {
    label("Really delete").classList.add("danger");
    button.addEventListener("blur", () => label("Delete").classList.remove("danger"), { once: true });
    return;
  }
  if (clicks > 1) return;
  await request("DELETE", `games/${id}`);
  await player.deleted(id);
  await list(shown);
  byId("games-note").textContent = `Deleted game ${id}.`;
  byId("export-format").focus();
}

async function importSave(form) {
  const { file, text, score } = form.elements;
  const save = file.files[0] ?? new File([text.value], "pasted text");
  await player.add((options) => upload("import", save, { ...options, score: score.value }), save);
  form.reset();
  byId("import").open = false;
}

function reporting(action) {
  return async (event) => {
    byId("games-problem").textContent = byId("games-note").textContent = "";
    try {
      await action(event);
    } catch (error) {
      byId("games-problem").textContent = error.message;
    }
  };
}
