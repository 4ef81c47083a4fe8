// What was found in a case: the counts, which also filter, the pools, and a card for each result, findings first.

import { byId, element, note, replace } from "../dom.js";
import { capital, counted, number } from "../format.js";
import { caveat, sentences, verdict } from "../results.js";
import { headline, report } from "./report.js";
import { actions, sharing } from "./share.js";

const PAGE = 100;
const TAGS = ["duplicate", "branch", "remark"];

const search = byId("audit-search");
let [desk, attempt] = [null, null];
let cards = new Map();
let [label, shown] = [null, PAGE];

export function showCase(changed, run) {
  [desk, attempt] = [changed, run];
  const open = [...cards].filter(([, card]) => card.open).map(([result]) => result.place);
  const { found } = desk;
  cards = new Map();
  [label, shown, search.value] = [null, PAGE, ""];
  byId("audit-summary").hidden = !found;
  replace(byId("audit-pools"), found && poolCards(found.pools));
  if (found) showSummary(found);
  showResults();
  for (const [result, card] of cards) card.open = open.includes(result.place) || found.total === 1;
}

/** Open the only result of this file, and no other. Gives its card, or null if the file has several results. */
export function openResult(name, reviewNow) {
  const results = desk.found.results.filter((result) => result.file === name);
  if (results.length !== 1) return null;
  shown = Math.max(shown, desk.found.results.indexOf(results[0]) + 1);
  cards.set(results[0], card(results[0], reviewNow));
  showResults();
  for (const [result, card] of cards) card.open = result === results[0];
  return cards.get(results[0]);
}

function showSummary(found) {
  const count = ([name, total]) => element("button", { class: "count", "data-label": name, onclick: () => choose(name) },
    element("b", {}, number(total)), found.label_words[name]);
  byId("audit-title").textContent = `${counted(found.total, "result")} from ${counted(desk.files.length, "file")}`;
  replace(byId("audit-counts"), Object.entries(found.counts).map(count));
  const unkept = !desk.kept && "This browser could not store the case, so a reload will lose it.";
  replace(byId("audit-notes"), [...found.notes, unkept].filter(Boolean).map(note));
  const unpooled = desk.settings.pool === "players" && desk.settings.attempts && !found.pools.length;
  byId("audit-pool-problem").textContent = found.problem ?? (unpooled ? "The files do not show whose each game is. Choose how to pool them." : "");
  byId("audit-filters").hidden = found.total < 2;

  const choice = (value, text) => element("option", { value }, text);
  const ways = [choice("players", "By player, if known"), choice("", "Do not pool"), choice("all", "All as one player's"), choice("folder", "By folder")];
  replace(byId("audit-pooling").elements.pool, ways, found.columns.map((name) => choice(`column:${name}`, `By the column “${name}”`)));
  for (const field of byId("audit-summary").querySelectorAll("form [name]")) field.value = desk.settings[field.name] ?? "";
  const pooling = byId("audit-pooling").closest("details");
  pooling.open = Boolean(found.problem || unpooled || found.pools.some((pool) => pool.most_attempts !== null));
  pooling.hidden = !pooling.open && !found.pools.length && !found.results.some((result) => result.has_moves);
}

function choose(name) {
  [label, shown] = [label === name ? null : name, PAGE];
  showResults();
}

function showResults() {
  const words = search.value.toLowerCase().split(/\s+/);
  const text = (result) => [result.place, ...Object.values(result.notes), result.score].join(" ").toLowerCase();
  const wanted = (result) => (!label || result.labels.includes(label)) && words.every((word) => text(result).includes(word));
  const results = desk.found?.results.filter(wanted) ?? [];
  for (const result of results.slice(0, shown)) if (!cards.has(result)) cards.set(result, card(result));
  replace(byId("audit-results"), results.slice(0, shown).map((result) => cards.get(result)));
  for (const button of byId("audit-counts").children) button.ariaPressed = button.dataset.label === label;
  byId("audit-more").hidden = results.length <= shown;
  byId("audit-none").hidden = !desk.found || results.length > 0;
}

function card(result, reviewNow = false) {
  const tags = TAGS.filter((tag) => result.labels.includes(tag)).map((tag) => element("span", { class: "tag" }, capital(tag)));
  const summary = element("summary", {},
    element("h2", {}, result.place),
    note(headline(result)),
    tags,
    verdict(result.verdict, result.untested),
    result.gist !== "" && element("span", { class: "gist" }, result.gist),
  );
  const node = element("details", { class: "card file" }, summary);
  node.addEventListener("toggle", () => {
    if (!node.open || node.children.length > 1) return;
    node.append(element("div", { class: "stack" }, report(result, desk, reviewNow), actions(result, desk, attempt)));
  });
  return node;
}

/** Pools with something to see come first. The rest are folded away, so that they do not bury the other findings. */
function poolCards(pools) {
  const [lucky, plain] = [true, false].map((wanted) => pools.filter((pool) => (pool.most_attempts !== null) === wanted));
  if (pools.length === 1) return poolCard(pools[0], true);
  return [
    lucky.map((pool) => poolCard(pool, lucky.length === 1)),
    plain.length > 0 && element("details", {},
      element("summary", {}, `${counted(plain.length, "pool")} in which no test finds anything`),
      element("div", { class: "stack" }, plain.map((pool) => poolCard(pool, false))),
    ),
  ];
}

function poolCard(pool, open) {
  const badge = verdict(pool.verdict, pool.untested);
  if (pool.looks_lucky) badge.classList.add("untested");
  const summary = element("summary", {},
    element("h2", {}, pool.title),
    note(counted(pool.games, "game")),
    pool.looks_lucky && element("span", { class: "tag" }, "Looks lucky"),
    badge,
    element("span", { class: "gist" }, pool.reasons[0]),
  );
  const share = sharing(pool.text, null, (kind) => attempt(() => desk.download(kind, { player: pool.player })));
  return element("details", { class: "card pool", open: open && "" }, summary,
    element("div", { class: "stack" }, sentences(pool.reasons), caveat(pool.caveat), share));
}

search.addEventListener("input", () => {
  shown = PAGE;
  showResults();
});
byId("audit-more").addEventListener("click", () => {
  const next = shown;
  shown += PAGE;
  showResults();
  byId("audit-results").children[next].firstChild.focus();
});
