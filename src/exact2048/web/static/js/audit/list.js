// What was found in a case: the counts, which also filter, and a card for each pool and result, questions first.

import { byId, draw, element, note, replace } from "../dom.js";
import { capital, number } from "../format.js";
import { report } from "./report.js";
import { actions, sharing } from "./share.js";
import { tableCard } from "./tables.js";

const PAGE = 100;
const TAGS = ["duplicate", "branch", "remark"];

const search = byId("audit-search");
let [theCase, attempt] = [null, null];
let cards = new Map();
let [label, shown] = [null, PAGE];

export function showCase(changed, run) {
  [theCase, attempt] = [changed, run];
  const open = [...cards].filter(([, card]) => card.open).map(([result]) => result.place);
  const { found } = theCase;
  cards = new Map();
  [label, shown, search.value] = [null, PAGE, ""];
  byId("audit-summary").hidden = !found;
  replace(byId("audit-pools"), found && poolCards(found.pools));
  if (found) showSummary(found);
  showResults();
  for (const [result, card] of cards) card.open = open.includes(result.place) || found.results.length === 1;
}

/** Open the only result of this file, and no other. Gives its card, or null if the file has several results. */
export function openResult(name) {
  const results = theCase.found.results.filter((result) => result.file === name || result.named_file === name);
  if (results.length !== 1) return null;
  shown = Math.max(shown, theCase.found.results.indexOf(results[0]) + 1);
  cards.set(results[0], resultCard(results[0]));
  showResults();
  for (const [result, card] of cards) card.open = result === results[0];
  return cards.get(results[0]);
}

function showSummary(found) {
  const count = ([name, total]) => element("button", { class: "count", "data-label": name, onclick: () => choose(name) },
    element("b", {}, number(total)), found.label_words[name]);
  replace(byId("audit-title"), draw(found.answer));
  replace(byId("audit-counts"), Object.entries(found.counts).map(count));
  replace(byId("audit-tables"), found.tables.map((table) => tableCard(table, theCase, attempt)));
  const unkept = !theCase.kept && "This browser could not store the case, so a reload will lose it.";
  replace(byId("audit-notes"), [...found.notes, unkept].filter(Boolean).map(note));
  byId("audit-pool-problem").textContent = found.problem ?? "";
  byId("audit-filters").hidden = found.total < 2;

  const choice = (value, text) => element("option", { value }, text);
  const ways = [choice("players", "By player, if known"), choice("", "Do not pool"), choice("all", "All as one player's"), choice("folder", "By folder")];
  replace(byId("audit-pooling").elements.pool, ways, found.columns.map((name) => choice(`column:${name}`, `By the column “${name}”`)));
  for (const field of byId("audit-summary").querySelectorAll("form[id] [name]")) field.value = theCase.settings[field.name] ?? "";
  const pooling = byId("audit-pooling").closest("details");
  pooling.open = Boolean(found.problem || found.pools.some((pool) => pool.most_attempts !== null));
  pooling.hidden = !pooling.open && !found.pools.length && !found.results.some((result) => result.recorded_moves !== null);
}

function choose(name) {
  [label, shown] = [label === name ? null : name, PAGE];
  showResults();
}

/** Without capitals, accents, and the marks that group digits. */
const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").replace(/(\d)[,.' ](?=\d{3}\b)/g, "$1").toLowerCase();

function showResults() {
  const words = plain(search.value).split(/\s+/);
  const text = (result) => plain([result.title, ...Object.values(result.notes), result.score, result.claimed_score, result.gist].join("\n"));
  const wanted = (result) => (!label || result.labels.includes(label)) && words.every((word) => !word || text(result).includes(word));
  const results = theCase.found?.results.filter(wanted) ?? [];
  for (const result of results.slice(0, shown)) if (!cards.has(result)) cards.set(result, resultCard(result));
  const listed = (asks) => results.slice(0, shown).filter((result) => (result.verdict === "unreadable") === asks).map((result) => cards.get(result));
  replace(byId("audit-questions"), listed(true));
  replace(byId("audit-results"), listed(false));
  for (const button of byId("audit-counts").children) button.ariaPressed = button.dataset.label === label;
  byId("audit-more").hidden = results.length <= shown;
  byId("audit-none").hidden = !theCase.found || results.length > 0;
}

/** What it holds is built by `content()` when it is first opened. */
function card(kind, { title, size, labels = [], badge: [outcome, tone], gist }, content) {
  const summary = element("summary", {},
    element("h2", {}, title),
    note(size),
    TAGS.filter((tag) => labels.includes(tag)).map((tag) => element("span", { class: "tag" }, capital(tag))),
    element("span", { class: "shown" }, element("span", { class: `badge ${tone}` }, outcome)),
    gist !== "" && element("span", { class: "gist" }, gist),
  );
  const node = element("details", { class: `card ${kind}` }, summary);
  node.addEventListener("toggle", () => node.open && node.children.length === 1 && node.append(element("div", { class: "stack" }, content())));
  return node;
}

const resultCard = (result) =>
  card("file", result, () => [report(result, theCase), actions(result, theCase, attempt)]);

/** Pools with something to see come first. The rest are folded away, so that they do not bury the other findings. */
function poolCards(pools) {
  const [lucky, others] = [true, false].map((wanted) => pools.filter((pool) => (pool.most_attempts !== null) === wanted));
  if (pools.length === 1) return poolCard(pools[0], true);
  return [
    lucky.map((pool) => poolCard(pool, lucky.length === 1)),
    others.length > 0 && element("details", {},
      element("summary", {}, "Pools in which no test finds anything"),
      element("div", { class: "stack" }, others.map((pool) => poolCard(pool, false))),
    ),
  ];
}

function poolCard(pool, open) {
  const save = (kind) => attempt(() => theCase.download(kind, { player: pool.player }));
  return Object.assign(card("pool", pool, () => [draw(pool.page), sharing(pool.text, null, save)]), { open });
}

search.addEventListener("input", () => {
  shown = PAGE;
  showResults();
});
byId("audit-more").addEventListener("click", () => {
  const next = shown;
  shown += PAGE;
  showResults();
  document.querySelectorAll("#audit-case .file > summary")[next].focus();
});
