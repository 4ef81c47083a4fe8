// How each table of a case was read, with a picker for each of its columns.

import { element } from "../dom.js";
import { capital } from "../format.js";
import { onSubmit } from "../results.js";

/** The pickers stand open where the table has a question. */
export function tableCard(table, theCase, attempt) {
  const picker = ({ role, choices, chosen }) => element("label", { class: "grow" }, `${capital(role)} column`,
    element("select", { name: `${role}_column` }, choices.map(([value, text]) => element("option", { value, selected: value === chosen && "" }, text))));
  const form = element("form", { class: "row" }, table.pickers.map(picker), element("button", { class: "primary" }, "Confirm"));
  onSubmit(form, (columns) => attempt(() => theCase.setColumns(table, columns)));
  const asks = theCase.found.results.some(({ file, sheet, verdict }) => file === table.file && (sheet ?? "") === table.sheet && verdict === "unreadable");
  return element("details", { class: "table-reading", open: asks && "" }, element("summary", {}, table.reading), form);
}
