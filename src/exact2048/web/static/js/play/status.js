// The line under the board. What it says is also announced.

import { announce, byId, element, replace } from "../dom.js";

let said = null;

/**
 * `tone` is "advice", "notice" or "problem". `offer` is a [label, action] to put on a button after the text.
 * Gives a function that takes the message back once it no longer holds, unless another has replaced it.
 */
export function tell(text, tone = "", offer = null) {
  const message = (said = Symbol());
  const button = offer && element("button", { class: "link", onclick: offer[1] }, offer[0]);
  replace(byId("status"), text, button).className = `status ${tone}`;
  if (text) announce(text);
  if (tone === "problem") byId("status").scrollIntoView({ block: "nearest" });
  return () => said === message && tell("");
}
