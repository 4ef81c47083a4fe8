// What can be done with one result: take it elsewhere, check it against a claim, or take its file out of the case.

import { element } from "../dom.js";
import { linkWarning } from "../link.js";
import { copy, onSubmit, reporting } from "../results.js";
import { linkOf } from "./files.js";

/** A row that its workbook hides has no text, and is not shared. */
export function actions(result, theCase, attempt) {
  const alone = result.source === result.file && result.game === null;
  const sure = (name) => name !== result.file || alone || confirm(`Remove ${name}, with all its results, from the case?`);
  const remover = (name, label) => element("button", { class: "quiet", onclick: () => sure(name) && attempt(() => theCase.remove(name)) }, label);
  const removers = [
    result.named_file && remover(result.named_file, "Remove the game"),
    remover(result.file, alone ? "Remove" : result.columns ? "Remove the table" : "Remove its file"),
  ];
  const save = (kind) => attempt(() => theCase.downloadResult(kind, result));
  return [
    alone && result.board !== null && claimForm(result, theCase),
    result.text ? sharing(result.text, link(result, theCase), save, removers) : element("div", { class: "row" }, removers),
  ];
}

/** A row of buttons that take a finding elsewhere. `save(kind)` downloads it. */
export function sharing(text, address, save, ...more) {
  const status = element("span", { class: "note", role: "status" });
  return element("div", { class: "row sharing" },
    element("button", { onclick: () => copy(text, status) }, "Copy as text"),
    address && element("button", { onclick: () => copy(address, status, linkWarning()) }, "Copy link"),
    element("button", { onclick: () => save("html") }, "Download report"),
    element("button", { onclick: () => save("csv") }, "Download CSV"),
    more,
    status,
  );
}

/** A link holds the files that the finding rests on. A table stays out of it, since it has other people's rows. */
function link(result, theCase) {
  const files = [result.related, result.source].map((name) => theCase.file(name)).filter(Boolean);
  const fields = { alpha: theCase.settings.alpha ?? "", score: result.claimed_score, board: result.claimed_board };
  return result.linkable && linkOf(files, fields);
}

function claimForm(result, theCase) {
  const { score = "", board = "" } = theCase.claim(result.file);
  const field = (label, name, value) => element("label", { class: "grow" }, label, element("input", { name, value, autocomplete: "off" }));
  const form = element("form", { class: "row" },
    field("Claimed score", "score", score), field("Claimed board", "board", board), element("button", {}, "Check the claim"));
  const trouble = element("p", { class: "problem", role: "alert" });
  onSubmit(form, reporting(trouble, (claim) => theCase.setClaim(result.file, claim)));
  return element("details", { open: Boolean(score || board) && "" }, element("summary", {}, "Check it against a claim"), form, trouble);
}
