// The dialog of saved games: resume, review, audit, export, delete, restore and import.

import { download, get, post, request } from "../api.js";
import { BoardView } from "../board.js";
import { byId, element, note, replace } from "../dom.js";
import { onSubmit, reporting } from "../results.js";

const PAGE = 25;
let shown = PAGE;
let player;

/** An action of the dialog, which first clears what the last one said. */
const acting = (action) => reporting(byId("games-problem"), (event) => {
  byId("games-note").textContent = "";
  return action(event);
});

/** `owner` has open(path, fields, file), as a Session has, and currentId() and deleted(id). */
export function bindGames(owner) {
  player = owner;
  byId("games-more").addEventListener("click", acting(() => list(shown + PAGE)));
  byId("games-drill").addEventListener("click", acting(() => player.open("games/drill")));
  byId("games").addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault());
  const form = byId("import-form");
  const { file, text } = form.elements;
  // Only one of the two can be imported, so the one that was given last empties the other.
  file.addEventListener("change", () => file.files.length && (text.value = ""));
  text.addEventListener("input", () => (file.value = ""));
  onSubmit(form, acting(async ({ score }) => {
    await importFile(file.files[0] ?? new File([text.value], "pasted text"), score);
    form.reset();
  }));
}

export const openGames = acting(() => {
  byId("games").showModal();
  return list(PAGE);
});

/** Open the dialog at its form for importing. A `file` is imported at once. */
export async function openImport(file) {
  await openGames();
  byId("import").open = true;
  if (file) await acting(() => importFile(file, ""))();
}

async function list(count) {
  const [games, deleted] = await Promise.all([get(`games?limit=${count + 1}`), get("games?deleted=true")]);
  shown = count;
  replace(byId("games-list"), games.slice(0, count).map(entry));
  replace(byId("deleted-list"), deleted.map(entry));
  byId("games-more").hidden = games.length <= count;
  byId("deleted").hidden = !deleted.length;
}

function entry({ id, rows, words, deleted, moves }) {
  const button = (label, action) => element("button", { "aria-label": `${label} game ${id}`, onclick: acting(action) }, label);
  const buttons = deleted
    ? [button("Restore", () => restore(id)), button("Erase", (event) => erase(id, event))]
    : [
        button("Resume", () => player.open("games/resume", { id })),
        moves > 0 && button("Review", () => (location.hash = `review?game=${id}`)),
        button("Audit", () => (location.hash = `audit?game=${id}`)),
        button("Export", () => exportGame(id)),
        button("Delete", (event) => event.detail < 2 && remove(id)), // the second click of a double click would hit the next game
      ];
  return element("li", { "aria-current": id === player.currentId() && "true" },
    new BoardView(element("div", { "aria-hidden": "true" })).draw(rows),
    element("div", {}, element("h3", {}, words.title), note(words.facts)),
    element("div", { class: "row" }, buttons),
  );
}

async function exportGame(id) {
  const { name, headers } = await download("GET", `games/${id}/export?format=${byId("export-format").value}`);
  const [losses, warnings] = ["Losses", "Warnings"].map((kind) => JSON.parse(headers.get(`Exact2048-${kind}`)));
  byId("games-note").textContent = [`Exported ${name}.`, losses.length ? `Left out: ${losses.join("; ")}.` : [], warnings].flat().join(" ");
}

async function remove(id) {
  await request("DELETE", `games/${id}`);
  await player.deleted(id);
  await relist(`Deleted game ${id}. `, element("button", { class: "link", onclick: acting(() => restore(id)) }, "Undo"));
}

async function restore(id) {
  await post(`games/${id}/restore`, {});
  await relist(`Restored game ${id}.`);
}

/** The first press only asks. So do a double click and a key that is held, which are one gesture. */
async function erase(id, { target: button, detail: clicks }) {
  const label = (text) => Object.assign(button, { textContent: text, ariaLabel: `${text} game ${id}` });
  if (!button.classList.contains("danger")) {
    label("Really erase").classList.add("danger");
    button.addEventListener("blur", () => label("Erase").classList.remove("danger"), { once: true });
    return;
  }
  if (clicks > 1) return;
  await request("DELETE", `games/${id}?for_good=true`);
  await relist(`Erased game ${id} for good.`);
}

async function relist(...message) {
  await list(shown);
  replace(byId("games-note"), message);
  byId("export-format").focus({ preventScroll: true });
}

async function importFile(file, score) {
  await player.open("import", { score }, file);
  byId("import").open = false;
}
