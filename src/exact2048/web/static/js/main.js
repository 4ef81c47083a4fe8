// Shows the view that the address names: #play, #lab, #score or #audit, with any parameters after a question mark.

import * as audit from "./audit/view.js";
import { byId } from "./dom.js";
import { startFooter } from "./footer.js";
import { capital } from "./format.js";
import * as lab from "./lab.js";
import * as play from "./play/view.js";
import * as score from "./score.js";
import { startTheme } from "./theme.js";

const views = { play, lab, score, audit };
let current = null;

function route() {
  const [wanted, query] = location.hash.slice(1).split("?");
  const name = Object.hasOwn(views, wanted) ? wanted : "play";
  if (query) history.replaceState(null, "", `#${name}`); // parameters act once, not at every reload
  if (name !== current) {
    views[current]?.leave?.();
    for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
    for (const other of Object.keys(views)) byId(`view-${other}`).hidden = other !== name;
    for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
    document.title = `${capital(name)} · exact2048`;
    byId(`view-${name}`).querySelector("[data-first-focus]").focus({ preventScroll: true });
    scrollTo(0, 0);
    current = name;
  }
  views[name].enter(new URLSearchParams(query));
}

document.addEventListener("click", (event) => event.target.closest("[data-closes]")?.closest("dialog").close());
addEventListener("hashchange", route);
startTheme();
startFooter();
route();
