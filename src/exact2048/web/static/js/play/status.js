// The line under the board. What it says is also announced.

import { announce, byId, element, replace } from "../dom.js";

/** `tone` is "notice" or "problem". `offer` is a [label, action] to put on a button after the text. */
export function tell(text, tone = "", offer = null) {
  const button = offer && element("button", { class: "link", onclick: offer[1] }, offer[0]);
  replace(byId("status"), text, button).className = `status ${tone}`;
  if (text) announce(text);
  if (tone === "problem") byId("status").scrollIntoView({ block: "nearest" });
}
