// Measures the chances of a new tile at one position, by making the same move many times with draws that we choose.
// It counts outcomes, and assumes nothing about how the game uses its draws.
"use strict";

const SCAN_POINTS = 512;
const HALVINGS = 30;
const CHECKS_A_STEP = 150;
const CHECKS_OVERALL = 1500;
const MOST_DRAWS = 4;

class Position {
  /** `slid` is the board after the slide, and `random` our own source of draws. */
  constructor(game, random, { board, score, won, slid }, direction) {
    Object.assign(this, { game, random, board, score, won, direction, slid });
  }

  /** The value and the cell of the new tile, both null unless the move gave the right slide and one new tile. */
  deal(choose) {
    const { game } = this;
    game.load(this.board, this.score);
    if (this.won && game.manager.won === false) {
      game.manager.won = true;
      game.emit("keepPlaying");
    }
    Object.assign(game.browser, { draws: [], choose });
    game.emit("move", this.direction);
    game.browser.choose = null;
    const [tile, ...more] = game.tilesBeyond(this.slid) ?? [];
    if (!tile || more.length) return { value: null, cell: null };
    return { value: tile.value === 2 || tile.value === 4 ? tile.value : "other", cell: `${tile.y},${tile.x}` };
  }

  /**
   * How often each value and each cell comes up in `count` moves. If `evenly`, each draw takes one number from each
   * of `count` equal parts of [0, 1), so that a game which spends one draw on a choice gives its chances exactly.
   */
  tally({ count, evenly }) {
    const counts = { value: {}, cell: {} };
    const parts = [];
    const shuffled = () => Array.from({ length: count }, (_, n) => [this.random(), n]).sort((a, b) => a[0] - b[0]);
    for (let turn = 0; turn < count; turn++) {
      const tile = this.deal((n) => (evenly ? ((parts[n] ??= shuffled())[turn][1] + this.random()) / count : null));
      for (const aspect of ["value", "cell"]) counts[aspect][tile[aspect]] = (counts[aspect][tile[aspect]] ?? 0) + 1;
    }
    return { ...counts, draws: this.game.browser.draws.length };
  }

  /** The exact chance of each value or cell, if one draw alone decides it, in a few steps. Otherwise null. */
  exact({ aspect }) {
    for (let deciding = 0; deciding < MOST_DRAWS; deciding++) {
      const outcome = (draw) => this.deal((n) => (n === deciding ? draw : null))[aspect];
      const steps = this.#steps(outcome, aspect === "value" ? 8 : 2 * this.slid.flat().length);
      const holds = ({ from, to, result }) =>
        Array.from({ length: CHECKS_A_STEP + CHECKS_OVERALL * (to - from) }).every(
          () => outcome(from + (to - from) * (1e-6 + (1 - 2e-6) * this.random())) === result,
        );
      if (!steps?.every(holds)) continue;
      const chances = {};
      for (const { from, to, result } of steps) chances[result] = (chances[result] ?? 0) + to - from;
      return chances;
    }
    return null;
  }

  /** The stretches of [0, 1) over which `outcome` stays the same, found by a scan and then by halving. */
  #steps(outcome, most) {
    const steps = [{ from: 0, to: 1, result: outcome(1e-12) }];
    for (let point = 1; point <= SCAN_POINTS; point++) {
      let [low, high] = [(point - 1) / SCAN_POINTS, point / SCAN_POINTS - 1e-12];
      const [last, result] = [steps.at(-1), outcome(high)];
      if (result === last.result) continue;
      if (steps.length === most) return null;
      for (let halving = 0; halving < HALVINGS; halving++) {
        const middle = (low + high) / 2;
        [low, high] = outcome(middle) === last.result ? [middle, high] : [low, middle];
      }
      steps.push({ from: (last.to = high), to: 1, result });
    }
    return steps;
  }
}

module.exports = { Position };
