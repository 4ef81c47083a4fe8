const OPENING_TILES = 2;
const GOAL = 2048;
const STEPS = [[0, -1], [1, 0], [0, 1], [-1, 0]];

class GameManager {
  constructor(size, Input, Output, Storage) {
    Object.assign(this, { size, output: new Output(), storage: new Storage() });
    const input = new Input();
    input.on("move", (direction) => this.swipe(direction));
    input.on("restart", () => this.begin());
    input.on("keepPlaying", () => {
      this.keepPlaying = true;
    });
    this.begin();
  }

  begin() {
    Object.assign(this, { grid: new Grid(this.size), score: 0, over: false, won: false, keepPlaying: false });
    for (let dealt = 0; dealt < OPENING_TILES; dealt++) this.deal();
    this.publish();
  }

  deal() {
    const value = Math.random() < (this.score < 20000 ? 0.9 : 0.5) ? 2 : 4;
    const vacant = this.grid.vacant();
    const place = vacant[Math.floor(Math.random() * vacant.length)];
    this.grid.put(place, new Tile(place, value));
  }

  swipe(direction) {
    if (this.over || (this.won && !this.keepPlaying)) return;
    const step = STEPS[direction];
    const places = [...this.grid.places];
    if (step[0] + step[1] > 0) places.reverse();
    let changed = false;
    for (const place of places) {
      if (this.grid.at(place) && this.push(place, step)) changed = true;
    }
    if (!changed) return;
    for (const tile of this.grid.cells.flat().filter(Boolean)) tile.isFresh = false;
    this.deal();
    if (!this.grid.vacant().length && !this.grid.hasPair()) this.over = true;
    this.publish();
  }

  // Moves one tile as far as it goes, and says whether it went anywhere.
  push(from, [across, down]) {
    const tile = this.grid.at(from);
    const to = { x: from.x + across, y: from.y + down };
    const other = this.grid.at(to);
    if (other === null) {
      this.grid.put(to, tile);
      this.push(to, [across, down]);
    } else if (other?.value === tile.value && !other.isFresh) {
      other.value *= 2;
      other.isFresh = true;
      this.score += other.value;
      if (other.value === GOAL) this.won = true;
    } else {
      return false;
    }
    this.grid.put(from, null);
    return true;
  }

  publish() {
    this.storage.keep(this);
    this.output.show(this);
  }
}
