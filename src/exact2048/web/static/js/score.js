// The Score view: the verdict on one score, or the gap between two. The answer always belongs to what the form shows.

import { post } from "./api.js";
import { derivation, luckChart, preview } from "./claims.js";
import { byId, element, figures, note, replace } from "./dom.js";
import { chance, counted, number } from "./format.js";
import { onPictures, pictureInput } from "./picture.js";
import { caveat, onSubmit, present, sentences, verdict } from "./results.js";

const FIELDS = ["board", "score", "score_b", "top_tile", "size", "board_b"];
const form = byId("score-form");
const result = byId("score-result");
const more = byId("score-more");
let asking = null;
let showsExample = true;

const pictures = [["board", "score", "Read a screenshot"], ["board_b", "score_b", "Read B's screenshot"]].map(
  ([board, score, label]) => pictureInput({ label, onReading: (reading) => takeReading(board, score, reading) }),
);
replace(byId("score-picture"), pictures[0]);
replace(byId("score-picture-b"), pictures[1]);

/** A link such as #score?board=...&score=... fills the form. */
export function enter(link) {
  if (FIELDS.some((name) => link.has(name))) {
    startAfresh(Object.fromEntries(link));
    ask();
  } else if (showsExample && !result.hasChildNodes()) explain(fields());
}

/** Judge one screenshot, or compare two. */
export function readPictures(files) {
  if (files.length > 1) {
    startAfresh({});
    unfold(true);
  }
  if (files.length > 2) return present(result, async () => note("This page compares two pictures. The Audit page takes any number."));
  files.forEach((file, side) => pictures[side].read(file));
}

const fields = () => Object.fromEntries([...new FormData(form)].filter(([name]) => FIELDS.includes(name)));

function fill(values) {
  showsExample = false;
  for (const [name, text] of Object.entries(values)) form.elements[name].value = text;
}

function startAfresh(values) {
  fill(Object.fromEntries(FIELDS.map((name) => [name, values[name] ?? ""])));
  for (const picture of pictures) picture.clear();
  unfold(Boolean(values.size || values.board_b));
  outdate();
}

/** No verdict is given while either picture is being read or is in doubt, which leaves its board empty. */
function takeReading(board, score, reading) {
  if (showsExample && board === "board") fill({ score_b: "" });
  const rows = reading?.board.replaceAll(",", " ").replaceAll("/", "/\n");
  fill({ [board]: rows ?? "", [score]: reading?.score ?? "", top_tile: "", size: "" });
  const waitsForB = more.open && !form.elements.board_b.value && pictures[1].querySelector("[aria-busy=true], .picture");
  if (reading && form.elements.board.value && !waitsForB) ask();
  else outdate("The verdict follows once the picture is read without doubt.");
}

/** What is folded away is not sent. */
function unfold(open) {
  more.open = open;
  more.querySelector("fieldset").disabled = !open;
}

const linkTo = (asked) => `#score?${new URLSearchParams(Object.entries(asked).filter(([, text]) => text.trim()))}`;

async function ask() {
  const asked = fields();
  history.replaceState(null, "", linkTo(asked));
  await explain(asked);
  const correcting = document.activeElement.matches(".picture-input input");
  if (!correcting) result.firstElementChild?.scrollIntoView({ block: "nearest" });
}

function explain(asked) {
  const signal = forget();
  return present(result, async () => {
    const { a, b, comparison } = await post("score", asked, signal);
    const oneBoard = !b || (comparison.same_tiles && a.board === b.board);
    if (!signal.aborted) replace(byId("score-boards"), oneBoard ? preview(a) : [preview(a, "A. "), preview(b, "B. ")]);
    return [b ? twoScores(a, b, comparison) : oneScore(a), sharing(asked)];
  });
}

/** Drop the answer, and any that is on its way. Gives the signal for the next request. */
function forget() {
  asking?.abort();
  replace(result);
  replace(byId("score-boards"));
  return (asking = new AbortController()).signal;
}

function outdate(why = "Press Explain to judge what the form now shows.") {
  forget();
  present(result, async () => note(why));
  if (location.hash.startsWith("#score?")) history.replaceState(null, "", "#score");
}

function oneScore(claim) {
  const title = claim.score === null ? "These tiles" : counted(claim.score, "point");
  const chart = luckChart([["Score", claim]]);
  return card(heading(title, claim, "headline"), facts(claim), chart, derivation(claim), caveat(claim.caveat));
}

function twoScores(a, b, comparison) {
  const named = [["A", a], ["B", b]];
  const charts = comparison.same_tiles
    ? luckChart(named)
    : named.map((one) => luckChart([one], `Fair games with ${one[0]}'s tiles`));
  const side = ([name, claim]) => card(heading(`${name}: ${number(claim.score)}`, claim), facts(claim), derivation(claim));
  return [
    card(element("h2", { class: "headline" }, comparison.headline), sentences(comparison.reasons), charts, caveat(comparison.caveat)),
    element("div", { class: "halves" }, named.map(side)),
    caveat(a.caveat || b.caveat),
  ];
}

const card = (...children) => element("section", { class: "card" }, children);

const heading = (title, claim, style) =>
  element("div", { class: "spread" }, element("h2", { class: style }, title), verdict(claim.verdict, claim.untested));

function facts(claim) {
  const counts = [
    ["Spawned 4s", number(claim.fours)],
    ["Moves", number(claim.moves)],
    ["Jams passed", number(claim.jams || null)],
    ["p-value", chance(claim.p_value)],
  ].filter(([, value]) => value !== null);
  return [counts.length > 0 && figures(counts), sentences(claim.reasons, claim.usual || [])];
}

function sharing(asked) {
  const address = new URL(linkTo(asked), location.href).href;
  const said = element("p", { class: "note", role: "status" });
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(address);
      replace(said, "Copied. Whoever opens the link gets this verdict worked out afresh.");
    } catch {
      replace(said, `Copy this link: ${address}`);
    }
    said.scrollIntoView({ block: "nearest" });
  };
  return element("div", { class: "spread sharing" }, element("button", { type: "button", onclick: copy }, "Copy link"), said);
}

// The first edit of the example takes away the rest of it that would otherwise be judged with the user's own input.
const GOES_WITH_EDIT = { board: ["score_b"], score: ["score_b"], top_tile: ["board", "score", "score_b"] };

form.addEventListener("input", ({ target }) => {
  if (!FIELDS.includes(target.name)) return;
  if (showsExample) fill(Object.fromEntries((GOES_WITH_EDIT[target.name] ?? []).map((name) => [name, ""])));
  pictures[["board", "board_b"].indexOf(target.name)]?.clear();
  outdate();
});

more.addEventListener("toggle", () => {
  const changes = more.querySelector("fieldset").disabled === more.open;
  unfold(more.open);
  if (changes && (form.elements.size.value || form.elements.board_b.value)) outdate();
});

byId("score-clear").addEventListener("click", () => {
  startAfresh({});
  form.elements.board.focus();
});

onPictures(byId("view-score"), readPictures);
onSubmit(form, ask);
