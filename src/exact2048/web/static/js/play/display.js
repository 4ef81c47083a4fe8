// Everything around the board that shows the state of the game.

import { byId, reducedMotion } from "../dom.js";
import { counted, number } from "../format.js";
import { progress } from "./speech.js";

export function showGame(game) {
  write({
    points: number(game.score),
    best: number(game.best),
    seed: game.seed,
    "game-title": `Game ${game.id}`,
    "game-facts": `${game.size.replace("x", " × ")} · ${counted(game.moves, "move")}`,
    unranked: game.best_note,
    "import-note": game.import_note,
  });
  for (const button of byId("pad").children) button.ariaDisabled = !game.legal.includes(button.dataset.command);
  byId("share").hidden = game.panel.from_position || game.unranked.includes("imported"); // its seed does not lead to its board
  byId("undo").ariaDisabled = !game.can_undo;
  byId("hint").ariaDisabled = byId("autoplay").ariaDisabled = !game.legal.length;
  byId("import-note").className = game.finding && game.finding.verdict !== "consistent" ? "problem" : "note";
  showPanel(game);
  showBanner(game);
}

export function showGain(gain) {
  if (!gain || reducedMotion.matches) return;
  write({ gain: `+${number(gain)}` });
  byId("gain").animate({ opacity: [1, 1, 0], translate: ["0 0.3rem", "0 0", "0 -0.4rem"] }, 700);
}

function showPanel({ panel, score }) {
  const agrees = panel.identity_score === score;
  write({
    "term-start": number(panel.start_score),
    "term-total": number(panel.total),
    "term-mass": number(-panel.mass),
    "term-fours": `−4 × ${number(panel.fours)}`,
    "term-score": number(panel.identity_score),
    "term-check": !agrees ? "✗ not the sum of all merges" : panel.from_position ? "that score and the merges since" : "✓ the sum of all merges",
    fours: number(panel.fours),
    expected: number(panel.expected_fours, 1),
    "luck-label": panel.luck < 0 ? "Points luck cost" : "Points luck gave",
    luck: number(Math.abs(panel.luck), 1),
  });
  byId("start-line").hidden = !panel.from_position;
  byId("term-check").className = agrees && !panel.from_position ? "good" : "";
  byId("luck").className = panel.luck < 0 ? "cost" : "given";
}

function showBanner(game) {
  const [banner, field] = [byId("banner"), byId("field")];
  const [wasShown, focused] = [!banner.hidden, document.activeElement];
  const made = `You made ${byId("banner-title").dataset.tile}`;
  write({
    "banner-title": game.over ? "Game over" : `${made}!`,
    "banner-text": game.over && game.won ? `${made}: ${progress(game)}.` : `${progress(game)}.`,
  });
  banner.hidden = !game.over && !game.paused;
  banner.classList.toggle("won", game.won);
  banner.classList.toggle("over", game.over);
  byId("keep-playing").hidden = game.over;
  byId("banner-undo").hidden = byId("banner-review").hidden = !game.over;
  byId("play-again").classList.toggle("primary", game.over);
  if (banner.hidden && banner.contains(focused)) field.focus({ preventScroll: true });
  if (!banner.hidden && !wasShown && focused.closest(".stage, .toolbar")) banner.querySelector(".primary:not([hidden])").focus();
}

function write(texts) {
  for (const [id, text] of Object.entries(texts)) byId(id).textContent = text;
}
