// Shows the screen that the address names, as in #score, with any parameters after a question mark, and hands it the
// keys, pastes and dropped files. page.py lists the screens.

import { byId } from "./dom.js";
import "./footer.js";
import { remembered, remember } from "./preferences.js";
import { site } from "./settings.js";
import { warmUp } from "./site/transport.js";
import "./theme.js";

const screens = new Map([["start", {}]]);
let current = null;

/** An address that names no screen opens the start page on a first visit, and afterwards the screen that was used last. */
function route() {
  const [wanted, query] = location.hash.slice(1).split("?");
  const name = [wanted === "lab" ? "rules" : wanted || remembered("screen"), "start"].find((choice) => screens.has(choice));
  history.replaceState(null, "", `#${name}`); // parameters act once, not at every reload
  if (name !== current) show(name);
  screens.get(name).enter?.(new URLSearchParams(query));
}

function show(name) {
  screens.get(current)?.leave?.();
  for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
  for (const other of screens.keys()) byId(`view-${other}`).hidden = other !== name;
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  const tab = document.querySelector("nav [aria-current]");
  document.title = tab ? `${tab.text} · exact2048` : "exact2048";
  byId(`view-${name}`).querySelector("[data-first-focus]").focus({ preventScroll: true });
  scrollTo(0, 0);
  if (site && name !== "play") warmUp(); // Play starts a Python of its own, which must not wait for this one
  remember("screen", name);
  current = name;
}

const hasFiles = (event) => event.dataTransfer.types.includes("Files") && !event.target.matches?.("[type=file]");

function drag(event) {
  if (hasFiles(event)) event.preventDefault(); // left to itself, the browser would leave the page to show the file
  document.body.classList.toggle("dragging", event.type === "dragover" && hasFiles(event));
}

/** A library is loaded wherever it is dropped. Other files are audited, unless they are dropped on Score. */
function drop(event) {
  if (!hasFiles(event)) return;
  const [file, ...others] = event.dataTransfer.files;
  const name = !others.length && /\.sqlite3?$/i.test(file?.name) ? "play" : current === "score" ? "score" : "audit";
  if (name !== current) history.pushState(null, "", `#${name}`);
  route(); // at once, since a change of screen closes any dialog
  screens.get(name).drop(event.dataTransfer);
}

function press(event) {
  const isTaken = event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey;
  if (!isTaken && !document.querySelector("dialog[open]")) screens.get(current).press?.(event);
}

for (const script of document.querySelectorAll("script[data-screen]")) screens.set(script.dataset.screen, await import(script.src));
document.addEventListener("click", (event) => event.target.closest("[data-closes]")?.closest("dialog").close());
for (const type of ["dragover", "dragleave", "drop"]) document.addEventListener(type, drag);
document.addEventListener("drop", drop);
document.addEventListener("keydown", press);
document.addEventListener("paste", (event) => screens.get(current).paste?.(event));
addEventListener("hashchange", route);
route();
