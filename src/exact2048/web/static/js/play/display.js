// Everything around the board that shows the state of the game. The words are Python's.

import { byId, draw, reducedMotion, replace } from "../dom.js";

const worded = document.querySelectorAll("[data-words]");
let panelShape = null;

export function showGame(game) {
  for (const node of worded) if (node.textContent !== game.words[node.dataset.words]) node.textContent = game.words[node.dataset.words];
  for (const button of byId("pad").children) button.ariaDisabled = !game.legal.includes(button.dataset.command);
  byId("share").hidden = game.panel.from_position || game.unranked.includes("imported"); // its seed does not lead to its board
  byId("undo").ariaDisabled = !game.can_undo;
  byId("hint").ariaDisabled = byId("autoplay").ariaDisabled = !game.legal.length;
  byId("import-note").className = game.finding && game.finding.verdict !== "consistent" ? "problem" : "note";
  showPanel(game.page);
  showBanner(game);
}

export function showGain({ words: { gain } }) {
  if (!gain || reducedMotion.matches) return;
  byId("gain").textContent = gain;
  byId("gain").animate({ opacity: [1, 1, 0], translate: ["0 0.3rem", "0 0", "0 -0.4rem"] }, 700);
}

/** A move changes only numbers, and changing a text costs the browser far less than new elements would. */
function showPanel(tree) {
  const texts = [];
  const shapeOf = (node) => (Array.isArray(node) ? [node[0], node[1], node.slice(2).map(shapeOf)] : texts.push(node));
  const shape = JSON.stringify(shapeOf(tree));
  if (shape !== panelShape) replace(byId("panel"), draw(tree));
  panelShape = shape;
  const nodes = document.createTreeWalker(byId("panel"), NodeFilter.SHOW_TEXT);
  for (const text of texts) if (nodes.nextNode().data !== text) nodes.currentNode.data = text;
}

function showBanner(game) {
  const [banner, field] = [byId("banner"), byId("field")];
  const [wasShown, focused] = [!banner.hidden, document.activeElement];
  banner.hidden = !game.words.outcome_title;
  banner.classList.toggle("won", game.won);
  banner.classList.toggle("over", game.over);
  byId("keep-playing").hidden = game.over;
  byId("banner-undo").hidden = byId("banner-review").hidden = !game.over;
  byId("play-again").classList.toggle("primary", game.over);
  if (banner.hidden && banner.contains(focused)) field.focus({ preventScroll: true });
  if (!banner.hidden && !wasShown && focused.closest(".stage, .toolbar")) banner.querySelector(".primary:not([hidden])").focus();
}
