// The files of a case: reading them from a drop, keeping them across reloads, and packing them into a link.
// A file is { name, bytes }, where the name has its folders. It is read at once, since it may be moved later.

import { answer, Database } from "../database.js";
import { linkTo } from "../link.js";

const database = new Database("exact2048-audit", { desk: {} });
const LONGEST_LINK = 60_000; // what every browser opens

export const asFile = ({ name, bytes }) => new File([bytes], name);

export async function read(file, name = file.webkitRelativePath || file.name) {
  const gone = () => new Error(`${name}: it cannot be read. It may have been moved or changed since it was chosen. Choose it again.`);
  return { name, bytes: await file.arrayBuffer().catch(() => Promise.reject(gone())) };
}

/** [File, name] for everything in a drop, folders included. Call this during the event: its items do not outlast it. */
export async function dropped(transfer) {
  const items = [...transfer.items].filter((item) => item.kind === "file");
  const found = items.map((item) => [item.webkitGetAsEntry?.(), item.getAsFile()]);
  return (await Promise.all(found.map(([entry, file]) => (entry?.isDirectory ? below(entry) : [[file, file.name]])))).flat();
}

async function below(entry) {
  if (entry.isFile) return [[await new Promise((...settle) => entry.file(...settle)), entry.fullPath.slice(1)]];
  const reader = entry.createReader();
  const entries = [];
  for (let some; (some = await new Promise((...settle) => reader.readEntries(...settle))).length; ) entries.push(...some);
  return (await Promise.all(entries.map(below))).flat();
}

/** `name`, or with a number while it `isTaken`. */
export function freeName(name, isTaken) {
  let free = name;
  for (let n = 2; isTaken(free); n++) free = name.replace(/(\.\w+)?$/, ` (${n})$1`);
  return free;
}

export const loadCase = () => database.transact("readonly", (store) => answer(store.get("case")));

/** Gives false, and stores nothing, if another tab has stored this revision meanwhile. */
export const storeCase = (changed) => database.transact("readwrite", async (store) => {
  const isNewer = changed.revision > ((await answer(store.get("case")))?.revision ?? 0);
  if (isNewer) store.put(changed, "case");
  return isNewer;
});

/** An address that holds the files themselves, so that whoever opens it runs the same audit. Null if it is too long. */
export function linkOf(files, fields) {
  if (files.reduce((sum, file) => sum + file.bytes.byteLength, 0) > (LONGEST_LINK * 3) / 4) return null;
  const parameters = new URLSearchParams(Object.entries(fields).filter(([, value]) => value !== null));
  for (const { name, bytes } of files) {
    parameters.append("name", name);
    parameters.append("data", btoa(String.fromCharCode(...new Uint8Array(bytes))).replaceAll("+", "-").replaceAll("/", "_"));
  }
  return linkTo("audit", parameters);
}

export function filesOfLink(parameters) {
  const names = parameters.getAll("name");
  try {
    return parameters.getAll("data").map((data, n) => {
      const bytes = Uint8Array.from(atob(data.replaceAll("-", "+").replaceAll("_", "/")), (char) => char.charCodeAt(0));
      return { name: names[n] || "Linked game", bytes: bytes.buffer };
    });
  } catch {
    throw new Error("This link is cut short or damaged. Ask for the file itself.");
  }
}
