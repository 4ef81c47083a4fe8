// The Play view: what each command does, and how each answer is shown.

import { post } from "../api.js";
import { BoardView } from "../board.js";
import { announce, byId } from "../dom.js";
import { Adviser, showHint } from "./adviser.js";
import { showGain, showGame } from "./display.js";
import { bindEditor, correctBoard, openEditor } from "./editor.js";
import { bindGames, openGames } from "./games.js";
import { bindInput } from "./input.js";
import { judge, showPractice } from "./practice.js";
import { Session } from "./session.js";
import { bindSetup, linkTo, openSetup } from "./setup.js";
import { progress, readBlocked, readBoard, readTurn } from "./speech.js";
import { tell } from "./status.js";

const view = byId("view-play");
const field = byId("field");
const board = new BoardView(field);

const session = new Session({
  show,
  caughtUp: (game) => interrupted(game, "This game has gone on in another window. This is where it stands now."),
  deleted: (game) => interrupted(game, `That game was deleted in another window. This is game ${game.id}.`),
  failed(error) {
    adviser.stop();
    tell(error.message, "problem");
  },
});
const adviser = new Adviser(session);

const commands = {
  up: () => move("up"),
  right: () => move("right"),
  down: () => move("down"),
  left: () => move("left"),
  undo: () => takeOver().act("undo"),
  keep: () => session.act("keep-playing"),
  new: () => takeOver().inTurn(async () => session.take(await post("games", { size: session.game?.size, ...leaving() }), "open")),
  hint: () => adviser.hint(),
  autoplay: () => adviser.toggleAutoplay(),
  setup: () => openSetup(takeOver().game?.size ?? "4x4"),
  editor: () => takeOver().inTurn(() => session.game && openEditor(session.game.rows, session.game.score)),
  stop: () => adviser.stop(),
  games: () => takeOver().inTurn(openGames),
  keys: () => byId("keys").showModal(),
  read: () => session.inTurn(() => session.game && announce(readBoard(session.game))),
  review: () => (location.hash = `audit?game=${session.game.id}&review`),
  share: () => session.game && share(session.game),
};

export function enter(parameters) {
  const { board: typed, score, size, seed } = Object.fromEntries(parameters);
  if (typed !== undefined) return takeOver().inTurn(() => practiseFromLink(typed, score));
  session.refresh();
  if (size !== undefined || seed !== undefined) openSetup(size ?? "4x4", seed);
}

export function leave() {
  adviser.stop();
}

/** The player acts, so autoplay ends. */
function takeOver() {
  adviser.stop();
  return session;
}

function move(direction) {
  takeOver().act("move", { direction });
}

/** The game on the board, which the library drops if it is left without a move. */
const leaving = () => (session.game ? { leaving: session.game.id } : {});

/** Put the game that `answer` brings on the board, from a dialog. */
async function play(answer) {
  const game = await answer;
  document.querySelector("dialog[open]")?.close();
  field.focus({ preventScroll: true });
  session.inTurn(() => session.take(game, "open"));
}

const resume = (id) => play(post("games/resume", { id, ...leaving() }));
const practise = (fields) => post("games/practice", { ...fields, ...leaving() });

async function practiseFromLink(typed, score) {
  try {
    session.take(await practise({ board: typed, score }), "open");
  } catch (error) {
    if (error.status !== 422) throw error;
    session.refresh();
    correctBoard(typed, score, error.message);
  }
}

function draw(game, opened = false) {
  board.draw(game.rows, game.turn?.spawn?.tile === 4 ? game.turn.spawn.cell : null);
  showGame(game);
  tell("");
  showHint(game);
  showPractice(game, opened);
  byId("pad").classList.remove("blocked");
}

function show(game, action, before) {
  if (action === "hint") return draw(game);
  if (action !== "open" && game.revision === before.revision) return showNothingHappened(game, action);
  draw(game, action === "open");
  if (action === "open") return showOpened(game, before);
  if (game.unranked.length && !before.unranked.length) tell(game.best_note);
  if (game.practice && action === "move") judge(before, game.turn.direction, () => session.game === game);
  if (!game.turn) return announce(`${action === "undo" ? "Undone." : "Playing on."} ${readBoard(game)}`);
  board.animate(game.turn);
  showGain(game.turn.gain);
  if (action === "move" || !game.legal.length) announce(readTurn(game));
}

function showNothingHappened(game, action) {
  if (action === "undo") tell("There is no move to undo.", "notice");
  if (action !== "move") return;
  board.nudge(game.turn.direction);
  byId("pad").classList.add("blocked");
  tell(readBlocked(game), "notice");
}

function showOpened(game, before) {
  if (field.getBoundingClientRect().top < 0) scrollTo(0, 0); // on a phone, the buttons are far below the board
  if (game.headline) {
    tell([`${game.headline}.`, game.picture ? "Check the board and the score against the picture." : [], game.remarks, game.import_note].flat().join(" "));
  } else if (game.practice && !game.moves) {
    tell(["Practice: each move is judged as you make it.", ...(game.remarks ?? [])].join(" "));
  } else if (before?.moves && before.id !== game.id) {
    const goBack = () => session.inTurn(() => resume(before.id));
    tell(`Game ${before.id} is saved: ${progress(before)}.`, "", ["Go back to it", goBack]);
  } else if (!game.moves) {
    tell("Swipe or use the arrow keys. Equal tiles merge into their sum.");
  }
  announce(`${byId("status").firstChild?.data ?? ""} Game ${game.id}. ${readBoard(game)}`);
}

function interrupted(game, message) {
  adviser.stop();
  draw(game, true);
  tell(message, "notice");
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

bindInput(view, field, (command) => commands[command]());
bindSetup((fields) => play(post("games", { ...fields, ...leaving() })));
bindEditor((fields) => play(practise(fields)));
bindGames({
  resume,
  add: (pathWith, file) => play(post(pathWith(leaving()), file)),
  currentId: () => session.game?.id,
  deleted: (id) => session.inTurn(async () => {
    if (id !== session.game?.id) return;
    session.game = null;
    session.take(await post("games/resume", {}), "open");
  }),
});
addEventListener("focus", () => view.hidden || session.refresh());
