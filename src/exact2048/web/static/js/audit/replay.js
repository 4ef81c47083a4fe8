// The replay viewer. Every position comes at once, so scrubbing only looks one up and draws it.

import { BoardView } from "../board.js";
import { announce, byId, element } from "../dom.js";
import { counted, number } from "../format.js";

const MOVE_MILLISECONDS = 140;
const KEY_STEPS = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

export function replayViewer(replay, result) {
  const viewer = new Viewer(replay);
  const jump = (kind, label, position) =>
    viewer.parts.jumps.append(element("button", { class: `jump ${kind}`, onclick: () => viewer.jump(position) }, label));
  const flagged = result.tests.filter((test) => test.flagged && test.stretch);
  for (const { title, stretch: [first, last] } of flagged) {
    viewer.mark("stretch", first, last);
    const undone = last > viewer.last ? ` (those after move ${number(viewer.last)} were undone)` : "";
    jump("stretch", `${title}: moves ${number(first)} to ${number(last)}${undone}`, first);
  }
  if (result.branch) {
    const { move, of } = result.branch;
    viewer.mark("stretch", move - 1, move - 1, `Up to here, this game is the same as ${of}.`);
    jump("stretch", `Parts at move ${number(move)}`, move - 1);
  }
  const broken = result.first_bad_move !== null || replay.damaged;
  if (broken) {
    viewer.mark("bad", viewer.last, viewer.last, result.reasons[0]);
    jump("bad", `First bad move: ${number(result.first_bad_move ?? viewer.last + 1)}`, viewer.last);
  }
  viewer.node.addEventListener("jump", ({ detail: move }) => viewer.jump(move));
  viewer.show(!broken && flagged.length ? flagged[0].stretch[0] : viewer.last);
  return viewer.node;
}

class Viewer {
  node = byId("replay-template").content.firstElementChild.cloneNode(true);
  parts = Object.fromEntries([...this.node.querySelectorAll("[data-part]")].map((part) => [part.dataset.part, part]));
  #board = new BoardView(this.parts.board, "Position");
  #remarks = new Map();
  #position = 0;
  #timer = null;
  #replay;

  constructor(replay) {
    this.#replay = { ...replay, exponents: atob(replay.exponents), cells: atob(replay.cells) };
    this.last = replay.scores.length - 1;
    const { scrubber, number: field, play } = this.parts;
    scrubber.max = this.last;
    scrubber.addEventListener("input", () => this.show(scrubber.valueAsNumber));
    field.addEventListener("input", () => field.setCustomValidity(""));
    field.addEventListener("change", () => this.#goToTyped(field));
    this.node.addEventListener("keydown", (event) => this.#press(event));
    play.addEventListener("click", () => this.#play(!this.#timer));
    for (const button of this.node.querySelectorAll("[data-step]")) {
      button.addEventListener("click", () => this.jump(this.#position + Number(button.dataset.step)));
    }
  }

  /** Mark positions `from` to `to` above the scrubber. `remark` is shown at the first of them. */
  mark(kind, from, to, remark = "") {
    [from, to] = [Math.min(from, this.last), Math.min(to, this.last)];
    const tick = element("span", { class: kind });
    tick.style.setProperty("--from", from / (this.last || 1));
    tick.style.setProperty("--to", to / (this.last || 1));
    this.parts.track.append(tick);
    if (remark) this.#remarks.set(from, [...(this.#remarks.get(from) ?? []), remark]);
  }

  jump(position) {
    this.#play(false);
    this.show(position);
    this.parts.board.scrollIntoView({ block: "nearest" });
    announce(this.parts.scrubber.ariaValueText);
  }

  /** Show the board after `position` moves. */
  show(position) {
    const at = (this.#position = Math.min(Math.max(position, 0), this.last));
    const { size: [, columns], cells, directions, direction_words: words, scores } = this.#replay;
    const spawn = at ? cells.charCodeAt(at - 1) : null;
    this.#board.draw(this.#rows(at), spawn === null ? null : [Math.floor(spawn / columns), spawn % columns]);
    const moment = at ? `After move ${number(at)} of ${number(this.last)} (${words[directions[at - 1]]})` : "At the start";
    const [caption, remark] = [`${moment}: ${counted(scores[at], "point")}.`, this.#remarks.get(at)?.join(" ") ?? ""];
    this.parts.caption.textContent = caption;
    this.parts.remark.textContent = remark;
    this.parts.scrubber.value = this.parts.number.value = at;
    this.parts.scrubber.ariaValueText = `${caption} ${remark}`;
  }

  #rows(at) {
    const { size: [rows, columns], exponents } = this.#replay;
    const tile = (row, column) => {
      const exponent = exponents.charCodeAt((at * rows + row) * columns + column);
      return exponent && 2 ** exponent;
    };
    return Array.from({ length: rows }, (_, row) => Array.from({ length: columns }, (_, column) => tile(row, column)));
  }

  #goToTyped(field) {
    const typed = field.value.trim();
    if (/^(\d+|\d{1,3}([, ]\d{3})+)$/.test(typed)) return this.jump(Number(typed.replace(/\D/g, "")));
    field.setCustomValidity(`Type a whole number from 0 to ${number(this.last)}.`);
    field.reportValidity();
  }

  /** The arrow keys step wherever the focus is in the viewer. Fields, and the scrubber, have their own use for them. */
  #press(event) {
    const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
    if (!Object.hasOwn(KEY_STEPS, event.key) || modified || event.target.matches("input, select, textarea")) return;
    event.preventDefault();
    this.jump(this.#position + KEY_STEPS[event.key]);
  }

  #play(playing) {
    clearInterval(this.#timer);
    if (playing && this.#position === this.last) this.show(0);
    const step = () => {
      if (this.#position < this.last && this.node.checkVisibility()) this.show(this.#position + 1);
      else this.#play(false);
    };
    this.#timer = playing ? setInterval(step, MOVE_MILLISECONDS) : null;
    this.parts.play.ariaPressed = playing;
  }
}
