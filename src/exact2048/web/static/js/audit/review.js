// The review of a replay: graded stretches, the moves that cost most and how the game ended, as marks on the viewer.

import { download, post, upload } from "../api.js";
import { chart } from "../chart.js";
import { element, note, replace } from "../dom.js";
import { capital, counted, number } from "../format.js";
import { caveat, present, problem, sentences } from "../results.js";

const OPEN_STRETCHES = 3;

/** A review searches every position, so it waits to be asked for. `now` asks at once. */
export function offerReview(viewer, file, now) {
  const { review: target, "review-button": button, "review-offer": offer } = viewer.parts;
  const label = button.textContent;
  let running = null;

  async function review() {
    const { signal } = (running = new AbortController());
    button.textContent = "Stop the review";
    replace(target, note(`Looking at ${counted(viewer.last, "move")}. A long game can take minutes.`));
    await present(target, async () => {
      const found = await post(upload("review", file), file, signal).catch((error) => {
        if (!signal.aborted) throw error;
      });
      return found && findings(found, viewer, file);
    });
    running = null;
    button.textContent = label;
    if (!target.querySelector(".sentences")) return;
    if (document.activeElement === button) target.focus({ preventScroll: true });
    offer.hidden = true;
  }

  offer.hidden = false;
  button.addEventListener("click", () => (running ? running.abort() : review()));
  if (now) review();
}

function findings(found, viewer, file) {
  const { ending, stretches, sentences: [outcome, ...meaning] } = found;
  for (const stretch of stretches) {
    viewer.mark("graded", stretch.first_move - 1, stretch.last_move);
    for (const { move, sentence } of stretch.grades) viewer.remark(move - 1, next(move, sentence));
  }
  const notFatal = ({ move }) => move !== ending?.move;
  const [graded, doubted] = [found.graded_marks.filter(notFatal), found.marks.filter(notFatal)];
  for (const { move } of graded) viewer.mark("mistake", move - 1, move - 1);
  for (const { move, sentence } of doubted) viewer.mark("mistake", move - 1, move - 1, next(move, sentence));
  const entries = [...graded, ...doubted].map(({ move, sentence }) => entry(viewer, "mistake", move, sentence));
  if (ending) {
    const blame = ending.kind === "avoidable" ? `took the risk that ended the game; ${ending.safest} was safer` : "led to the end, and no move was much safer";
    const words = `${capital(ending.played)} ${blame}.`;
    viewer.mark("bad", ending.move - 1, ending.move - 1, next(ending.move, words));
    entries.push(entry(viewer, "bad", ending.move, words));
  }
  return [
    element("h3", {}, "Review"),
    sentences(outcome, stretches.length ? found.headline : [], found.no_marks ?? []),
    actions(viewer, file),
    entries.length > 0 && element("ul", { class: "marks" }, entries),
    stretches.length > 0 && element("div", { class: "stretches" },
      element("h3", {}, "Stretches in a formation"),
      stretches.map((stretch) => stretchDetails(stretch, viewer, stretches.length <= OPEN_STRETCHES)),
    ),
    caveat(meaning.join(" ")),
  ];
}

const next = (move, words) => `Move ${number(move)} is next. ${words}`;

/** A move's button shows the position in which the move was chosen. */
function entry(viewer, kind, move, words) {
  const button = element("button", { class: `jump ${kind}`, onclick: () => viewer.jump(move - 1) }, `Move ${number(move)}`);
  return element("li", {}, button, element("span", {}, words));
}

function actions(viewer, file) {
  const failure = element("div");
  const tryAgain = () => (location.hash = `play?${new URLSearchParams({ ...viewer.position(), practice: 1 })}`);
  const report = () => download("POST", upload("review-report", file), file).catch((error) => replace(failure, problem(error)));
  return element("div", { class: "row" },
    element("button", { onclick: tryAgain }, "Try again from here"),
    element("button", { onclick: report }, "Download the review"),
    failure,
  );
}

function stretchDetails({ title, goal, series, grades, slips, sentences: said, first_move: first }, viewer, open) {
  const listed = grades.filter(({ move }) => move === first || slips.includes(move));
  const graph = chart({
    title: `Chance of making ${goal}`,
    description: said[0],
    x: { title: "move" },
    y: { range: [0, 100], format: (value) => `${value}%` },
    layers: [{ kind: "line", points: series.map(([move, chance]) => [move, 100 * chance]) }],
    height: 160,
  });
  return element("details", { open: open && "" },
    element("summary", {}, title),
    element("div", { class: "stack" },
      graph,
      element("p", {}, said.join(" ")),
      element("ul", { class: "marks" }, listed.map(({ move, sentence }) => entry(viewer, slips.includes(move) ? "slip" : "graded", move, sentence))),
    ),
  );
}
