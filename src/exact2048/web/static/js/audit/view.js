// The Audit view: takes files in every way that a browser offers, and puts them on the desk.

import { get, request } from "../api.js";
import { announce, byId } from "../dom.js";
import { counted } from "../format.js";
import { onSubmit } from "../results.js";
import { Desk } from "./desk.js";
import { dropped, filesOfLink, read } from "./files.js";
import { openResult, showCase } from "./list.js";

const view = byId("view-audit");
const desk = new Desk((changed) => showCase(changed, attempt));
let working = 0;

export function enter(parameters) {
  if (parameters.has("game")) attempt(() => auditSaved(parameters.get("game"), parameters.has("review")));
  if (!parameters.has("data")) return;
  const claim = { score: parameters.get("score") ?? "", board: parameters.get("board") ?? "" };
  attempt(() => add(filesOfLink(parameters), { claim, open: true }));
}

/** Run `work`, and show why if it fails. */
async function attempt(work) {
  const [trouble, results] = [byId("audit-problem"), byId("audit-case")];
  trouble.textContent = byId("audit-status").textContent = "";
  results.ariaBusy = ++working > 0;
  try {
    await work();
  } catch (error) {
    const crowded = error.status === 413 && desk.files.length > 0;
    trouble.textContent = error.message + (crowded ? " The files that are here already count too: clear the case to make room." : "");
    if (!view.hidden) trouble.scrollIntoView({ block: "nearest" });
  }
  results.ariaBusy = --working > 0;
}

/** A file that comes alone is opened. */
async function add(files, { open = files.length === 1, reviewNow = false, ...options } = {}) {
  if (!files.length) throw new Error("The folder holds no files.");
  const { names, replaced } = await desk.add(files, options);
  if (replaced.length) {
    const which = replaced.length > 1 ? `${counted(replaced.length, "file")} replaced those` : `${replaced[0]} replaced the file`;
    byId("audit-status").textContent = `${which} of the same name.`;
  }
  const card = open && openResult(names.at(-1), reviewNow);
  announce(card ? card.firstChild.innerText : desk.found.sentences.join(" "));
  if (!view.hidden) (card || byId("audit-summary")).scrollIntoView({ block: card ? "start" : "nearest" });
}

/** `chosen` is a list of [File, name]. */
async function addChosen(chosen) {
  const limit = Number(byId("audit-files").dataset.mostBytes);
  if (chosen.reduce((sum, [file]) => sum + file.size, 0) > limit) {
    throw new Error(`That is more than the page's limit of ${limit / 2 ** 20} MB. Use “exact2048 audit”, which takes more.`);
  }
  const files = await Promise.all(chosen.map(([file, name]) => read(file, name)));
  await add(files.sort((a, b) => (a.name < b.name ? -1 : a.name > b.name)), { replacing: true });
}

const addText = async (text) => add([await read(new File([text], "Pasted text"))]);

async function auditSaved(id, reviewNow = false) {
  id ??= (await get("games?limit=1"))[0]?.id;
  if (id === undefined) throw new Error("There is no saved game yet. Play one first, or choose a file.");
  const response = await request("GET", `games/${encodeURIComponent(id)}/export`);
  await add([{ name: `Game ${id}`, bytes: await response.arrayBuffer() }], { replacing: true, reviewNow });
}

for (const [button, picker] of [["audit-choose", byId("audit-files")], ["audit-choose-folder", byId("audit-folder")]]) {
  byId(button).addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => {
    const chosen = [...picker.files].map((file) => [file]);
    picker.value = "";
    if (chosen.length) attempt(() => addChosen(chosen));
  });
}
byId("audit-latest").addEventListener("click", () => attempt(() => auditSaved()));
byId("audit-clear").addEventListener("click", () => attempt(() => desk.clear().then(() => byId("audit-choose").focus())));
byId("audit-report").addEventListener("click", () => attempt(() => desk.download("html")));
byId("audit-csv").addEventListener("click", () => attempt(() => desk.download("csv")));
onSubmit(byId("audit-form"), ({ text }) => attempt(() => addText(text)));
for (const form of [byId("audit-pooling"), byId("audit-reading")]) {
  onSubmit(form, (fields) => attempt(() => desk.setSettings({ ...desk.settings, ...fields })));
}

document.addEventListener("paste", (event) => {
  const [files, text] = [[...event.clipboardData.files], event.clipboardData.getData("text")];
  if (view.hidden || event.target.closest?.("input, textarea")) return;
  // Cells copied from a spreadsheet come both as text and as a picture.
  if (text && files.every((file) => file.type.startsWith("image/"))) attempt(() => addText(text));
  // Every pasted picture has the same name, so none may replace another.
  else if (files.length) attempt(async () => add(await Promise.all(files.map((file) => read(file)))));
});

// A file dropped on any view is audited. Left to itself, the browser would leave the page to show it.
const hasFiles = (event) => event.dataTransfer.types.includes("Files") && !event.target.matches?.("[type=file]");
document.addEventListener("dragover", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  view.classList.add("dragging");
});
document.addEventListener("dragleave", () => view.classList.remove("dragging"));
document.addEventListener("drop", (event) => {
  view.classList.remove("dragging");
  if (!hasFiles(event) || event.defaultPrevented) return;
  event.preventDefault();
  location.hash = "audit";
  const chosen = dropped(event.dataTransfer);
  attempt(async () => addChosen(await chosen));
});
