// The Audit view: takes files in every way that a browser offers, and adds them to the case.

import { get, request } from "../api.js";
import { announce, byId } from "../dom.js";
import { checkWhole } from "../link.js";
import { onSubmit } from "../results.js";
import { Case } from "./case.js";
import { dropped, filesOfLink, read } from "./files.js";
import { openResult, showCase } from "./list.js";

const view = byId("view-audit");
const theCase = new Case(() => showCase(theCase, attempt));
let working = 0;
const loaded = attempt(() => theCase.load());

export function enter(parameters) {
  if (parameters.has("game")) attempt(() => auditSaved(parameters.get("game")));
  if (parameters.has("check") || parameters.has("data")) attempt(() => openLink(parameters));
}

export function drop(transfer) {
  attempt(async () => addChosen(await dropped(transfer)));
}

export function paste({ clipboardData, target }) {
  const [files, text] = [[...clipboardData.files], clipboardData.getData("text")];
  if (target.closest?.("input, textarea")) return;
  // Cells copied from a spreadsheet come both as text and as a picture.
  if (text && files.every((file) => file.type.startsWith("image/"))) attempt(() => addText(text));
  // Every pasted picture has the same name, so none may replace another.
  else if (files.length) attempt(async () => add(await Promise.all(files.map((file) => read(file)))));
}

/** A verdict depends on alpha, so the case takes the link's. */
async function openLink(parameters) {
  checkWhole(parameters);
  await loaded;
  const [score, board, alpha] = ["score", "board", "alpha"].map((name) => parameters.get(name) ?? "");
  const before = theCase.files.length > 0 && (theCase.settings.alpha ?? "");
  await add(filesOfLink(parameters), { claim: (score || board) && { score, board }, settings: parameters.has("alpha") ? { alpha } : {}, open: true });
  if (before !== false && before !== (theCase.settings.alpha ?? "")) {
    byId("audit-status").append(` The whole case now has the link's alpha. It was ${before || "the default"}: see More settings.`);
  }
}

/** Run `work`, and show why if it fails. */
async function attempt(work) {
  const [trouble, results] = [byId("audit-problem"), byId("audit-case")];
  trouble.textContent = byId("audit-status").textContent = "";
  results.ariaBusy = ++working > 0;
  try {
    await work();
  } catch (error) {
    const crowded = error.status === 413 && theCase.files.length > 0;
    trouble.textContent = error.message + (crowded ? " The files that are here already count too: clear the case to make room." : "");
    if (!view.hidden) trouble.scrollIntoView({ block: "nearest" });
  }
  results.ariaBusy = --working > 0;
}

/** A file that comes alone is opened. */
async function add(files, { open = files.length === 1, ...options } = {}) {
  if (!files.length) throw new Error("The folder holds no files.");
  const names = await theCase.add(files, options);
  const renamed = names.filter((name, n) => name !== files[n].name);
  if (renamed.length) byId("audit-status").textContent = `The case had another file of that name, and keeps both. Added as: ${renamed.join(", ")}.`;
  const card = open && openResult(names.at(-1));
  announce((card ? card.firstChild : byId("audit-title")).innerText);
  if (!view.hidden) (card || byId("audit-summary")).scrollIntoView({ block: card ? "start" : "nearest" });
}

/** `chosen` is a list of [File, name]. */
async function addChosen(chosen) {
  const limit = Number(byId("audit-files").dataset.mostBytes);
  if (chosen.reduce((sum, [file]) => sum + file.size, 0) > limit) {
    throw new Error(`That is more than the page's limit of ${limit / 2 ** 20} MB. Use “exact2048 audit”, which takes more.`);
  }
  const files = await Promise.all(chosen.map(([file, name]) => read(file, name)));
  await add(files.sort((a, b) => (a.name < b.name ? -1 : a.name > b.name)));
}

const addText = async (text) => add([await read(new File([text], "Pasted text"))]);

async function auditSaved(id) {
  id ??= (await get("games?limit=1"))[0]?.id;
  if (id === undefined) throw new Error("There is no saved game yet. Play one first, or choose a file.");
  const response = await request("GET", `games/${encodeURIComponent(id)}/export`);
  await add([{ name: `Game ${id}`, bytes: await response.arrayBuffer() }], { newer: true });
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
byId("audit-clear").addEventListener("click", () => attempt(() => theCase.clear().then(() => byId("audit-choose").focus())));
byId("audit-report").addEventListener("click", () => attempt(() => theCase.download("html")));
byId("audit-csv").addEventListener("click", () => attempt(() => theCase.download("csv")));
onSubmit(byId("audit-form"), ({ text }) => attempt(() => addText(text)));
for (const form of [byId("audit-pooling"), byId("audit-reading")]) {
  onSubmit(form, (fields) => void attempt(() => theCase.setSettings(fields)));
}
