// What can be done with one result: take it elsewhere, check it against a claim, or take its file off the desk.

import { element, replace } from "../dom.js";
import { onSubmit } from "../results.js";
import { linkTo } from "./files.js";

export function actions(result, desk, attempt) {
  const alone = result.row === null && result.game === null;
  const remove = element("button", { onclick: () => attempt(() => desk.remove(result.file)) }, alone ? "Remove" : "Remove its file");
  return [
    alone && result.board !== null && claimForm(result, desk, attempt),
    sharing(result.text, link(result, desk), (kind) => attempt(() => desk.download(kind, { only: result.number })), remove),
  ];
}

/** A row of buttons that take a finding elsewhere. `save(kind)` downloads it. */
export function sharing(text, address, save, ...more) {
  const status = element("span", { class: "note", role: "status" });
  return element("div", { class: "row sharing" },
    copyButton("Copy as text", text, status),
    address && copyButton("Copy link", address, status),
    element("button", { onclick: () => save("html") }, "Download report"),
    element("button", { onclick: () => save("csv") }, "Download CSV"),
    more,
    status,
  );
}

/** Where the browser will not copy, the text is shown instead. */
function copyButton(label, text, status) {
  const field = () => element("textarea", { readonly: "", rows: 6, "aria-label": "The text to copy" }, text);
  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      replace(status, "Copied.");
    } catch {
      replace(status, "Copy it from here:", field()).lastChild.select();
    }
  }
  return element("button", { onclick: copy }, label);
}

/** A link holds the files that the finding rests on. A table stays out of it, since it has other people's rows. */
function link(result, desk) {
  if (result.link_files.length === 0) return null;
  const claim = { score: result.claimed_score, board: result.claimed_board };
  return linkTo(result.link_files.map((name) => desk.file(name)), claim);
}

function claimForm(result, desk, attempt) {
  const { score = "", board = "" } = desk.claim(result.file);
  const field = (label, name, value) => element("label", { class: "grow" }, label, element("input", { name, value, autocomplete: "off" }));
  const form = element("form", { class: "row" },
    field("Claimed score", "score", score), field("Claimed board", "board", board), element("button", {}, "Check the claim"));
  onSubmit(form, (claim) => attempt(() => desk.setClaim(result.file, claim)));
  return element("details", { open: Boolean(score || board) && "" }, element("summary", {}, "Check it against a claim"), form);
}
