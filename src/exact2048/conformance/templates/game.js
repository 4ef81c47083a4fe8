// An adapter for `exact2048 check`, with a whole 2048 in it so that it passes as it stands. Save it as adapter.cjs:
//
//     exact2048 check --command "node adapter.cjs"
//
// Then make `answer` call your own game. A board is a list of rows of tile values, with 0 for an empty cell. Leave out
// `score`, `over` or `won` if your game has none, and `load` if it cannot take a board. Log with console.error only.
"use strict";

const readline = require("node:readline");

const SIZE = 4;
const PLACES = [...Array(SIZE).keys()];
// The cell at a distance from the wall that the tiles of a line move towards.
const CELL = {
  left: (line, distance) => [line, distance],
  right: (line, distance) => [line, SIZE - 1 - distance],
  up: (line, distance) => [distance, line],
  down: (line, distance) => [SIZE - 1 - distance, line],
};

let board, score, won;

function load(rows) {
  [board, score, won] = [rows, 0, false];
}

function spawn() {
  const empty = PLACES.flatMap((row) => PLACES.filter((column) => !board[row][column]).map((column) => [row, column]));
  const [row, column] = empty[Math.floor(Math.random() * empty.length)];
  board[row][column] = Math.random() < 0.9 ? 2 : 4;
}

function reset() {
  load(PLACES.map(() => PLACES.map(() => 0)));
  spawn();
  spawn();
}

function move(direction) {
  const before = String(board);
  for (const line of PLACES) {
    const cells = PLACES.map((distance) => CELL[direction](line, distance));
    const tiles = cells.map(([row, column]) => board[row][column]).filter(Boolean);
    for (const [row, column] of cells) {
      let tile = tiles.shift() ?? 0;
      if (tiles[0] === tile) {
        tile += tiles.shift();
        score += tile;
        won ||= tile === 2048;
      }
      board[row][column] = tile;
    }
  }
  if (String(board) !== before) spawn();
}

function isOver() {
  return board.every((tiles, row) =>
    tiles.every((tile, column) => tile && tile !== tiles[column + 1] && tile !== board[row + 1]?.[column]),
  );
}

function answer(request) {
  if (request.op === "reset") reset();
  else if (request.op === "move") move(request.direction);
  else if (request.op === "load") load(request.board);
  else return { unsupported: true };
  return { board, score, over: isOver(), won };
}

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  console.log(JSON.stringify(answer(JSON.parse(line))));
});
