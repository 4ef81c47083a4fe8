// The Play view: what each command does, and how each answer is shown.

import { BoardView } from "../board.js";
import { announce, byId } from "../dom.js";
import { Adviser, showHint } from "./adviser.js";
import { showGain, showGame } from "./display.js";
import { bindEditor, correctBoard, openEditor } from "./editor.js";
import { bindGames, openGames, openImport } from "./games.js";
import { bindButtons, bindSwipes, pressKey } from "./input.js";
import { grade, showPractice } from "./practice.js";
import { Session } from "./session.js";
import { bindSetup, linkTo, openSetup } from "./setup.js";
import { tell } from "./status.js";

const view = byId("view-play");
const field = byId("field");
const board = new BoardView(field);

const session = new Session({
  show,
  interrupted(game, message) {
    adviser.stop();
    draw(game);
    tell(message, "notice");
  },
  changedElsewhere: refresh,
  failed(error) {
    adviser.stop();
    tell(error.message, "problem");
  },
});
const adviser = new Adviser(session);
/** Takes back the offer to return to the game that was left. */
let withdrawOffer = null;

const commands = {
  up: () => move("up"),
  right: () => move("right"),
  down: () => move("down"),
  left: () => move("left"),
  undo: () => takeOver().act("undo"),
  keep: () => session.act("keep-playing"),
  new: () => open("games", { size: session.game?.size }).catch(report),
  hint: () => adviser.hint(),
  autoplay: () => adviser.toggleAutoplay(),
  setup: () => openSetup(takeOver().game?.size ?? "4x4"),
  editor: () => takeOver().inTurn(() => session.game && openEditor(session.game)),
  stop: () => adviser.stop(),
  games: () => takeOver().inTurn(openGames),
  keys: () => byId("keys").showModal(),
  read: () => session.inTurn(() => session.game && announce(session.game.words.board)),
  review: () => session.game && (location.hash = `review?game=${session.game.id}`),
  mistakes: () => session.game && mistakes().catch(report),
  share: () => session.game && share(session.game),
};
const run = (command) => commands[command]();

export function enter(parameters) {
  const { board: typed, score, size, seed, drill, move } = Object.fromEntries(parameters);
  if (typed !== undefined) return practiseFromLink(typed, score);
  session.refresh();
  if (drill) open("games/drill", { review: drill === "all" ? null : drill, move }).catch(report);
  if (parameters.has("import")) openImport();
  if (size !== undefined || seed !== undefined) openSetup(size ?? "4x4", seed);
}

export const leave = () => adviser.stop();
export const press = (event) => pressKey(event, field, run);
export const drop = ({ files }) => openImport(files[0]);

/** The player acts, so autoplay ends. */
function takeOver() {
  adviser.stop();
  return session;
}

const move = (direction) => takeOver().act("move", { direction });

function refresh() {
  if (view.hidden) return;
  withdrawOffer?.(); // that game may have been deleted meanwhile
  session.refresh();
}

/** Put another game on the board, as `Session.open` does, and close the dialog that asked for it. */
async function open(...request) {
  await takeOver().open(...request);
  document.querySelector("dialog[open]")?.close();
  field.focus({ preventScroll: true });
}

const report = (error) => tell(error.message, "problem");
const practise = (fields) => open("games/practice", fields);

async function practiseFromLink(typed, score) {
  try {
    await practise({ board: typed, score });
  } catch (error) {
    if (error.status !== 422) return report(error);
    session.refresh();
    correctBoard(typed, score, error.message);
  }
}

/** In a drill, go to the next mistake once the answer has been graded. Otherwise drill this game's. */
async function mistakes() {
  await session.inTurn(() => {});
  const { id, graded } = session.game;
  if (!graded?.drill) return open("games/drill", { game: id });
  if (session.game.revision) await grade(session);
  if (session.game.id === id) await open(`games/${id}/next-mistake`);
}

function draw(game) {
  const fresh = game.turn?.spawn?.tile === 4 && game.turn.spawn.cell;
  board.draw(game.rows, { fresh, played: !game.moves && game.graded?.drill?.played, better: game.hint?.best });
  showGame(game);
  tell("");
  showHint(game);
  showPractice(game);
  byId("pad").classList.remove("blocked");
  grade(session);
}

function show(game, action, before) {
  if (action === "hint") return draw(game);
  if (action === "graded" || action === "refresh") return showSamePosition(game, action);
  if (action !== "open" && game.revision === before.revision) return showNothingHappened(game, action);
  draw(game);
  if (action === "open") return showOpened(game, before);
  if (game.unranked.length && !before.unranked.length) tell(game.words.best_note);
  if (!game.turn) return announce(`${action === "undo" ? "Undone." : "Playing on."} ${game.words.board}`);
  board.animate(game.turn);
  showGain(game);
  if (action === "move" || !game.legal.length) announce(game.words.swipe);
}

function showSamePosition(game, action) {
  showGame(game);
  showPractice(game);
  if (action === "graded" && game.revision && game.words.news) tell(game.words.news, game.graded.good ? "" : "notice");
}

function showNothingHappened(game, action) {
  if (action === "undo") tell("There is no move to undo.", "notice");
  if (action !== "move") return;
  board.nudge(game.turn.direction);
  byId("pad").classList.add("blocked");
  tell(game.words.swipe, "notice");
}

function showOpened(game, before) {
  if (field.getBoundingClientRect().top < 0) scrollTo(0, 0); // on a phone, the buttons are far below the board
  if (game.disposable && !game.graded && before && !before.disposable && before.id !== game.id) {
    const goBack = () => open("games/resume", { id: before.id }).catch(report);
    withdrawOffer = tell(before.words.saved, "", ["Go back to it", goBack]);
  } else {
    tell(game.words.news, game.graded?.drill ? "advice" : "");
  }
  announce(`${byId("status").firstChild?.data ?? ""} Game ${game.id}. ${game.words.board}`);
}

async function share(game) {
  try {
    await navigator.clipboard.writeText(linkTo(game));
    tell("Copied a link that starts a game with this size and seed.");
  } catch {
    tell(`Copy this link: ${linkTo(game)}`);
  }
  byId("status").scrollIntoView({ block: "nearest" });
}

bindButtons(view, run);
bindSwipes(field, run);
bindSetup((fields) => open("games", fields));
bindEditor(practise, () => session.game);
bindGames({
  open,
  currentId: () => session.game?.id,
  async deleted(id) {
    withdrawOffer?.();
    if (id !== session.game?.id) return;
    session.game = null;
    await session.open("games/resume");
  },
});
addEventListener("focus", refresh);
