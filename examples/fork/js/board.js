class Tile {
  constructor(position, value) {
    this.value = value;
    this.isFresh = false;
  }
}

class Grid {
  constructor(size) {
    this.size = size;
    this.cells = Array.from({ length: size }, () => Array(size).fill(null));
    this.places = this.cells.flatMap((column, x) => column.map((_, y) => ({ x, y })));
  }

  // A tile, null for an empty cell, or undefined beyond the wall.
  at({ x, y }) {
    return this.cells[x]?.[y];
  }

  put({ x, y }, tile) {
    this.cells[x][y] = tile;
  }

  vacant() {
    return this.places.filter((place) => !this.at(place));
  }

  hasPair() {
    const matches = (tile, other) => other?.value === tile.value;
    return this.places.some(({ x, y }) => {
      const tile = this.cells[x][y];
      return matches(tile, this.cells[x + 1]?.[y]) || matches(tile, this.cells[x][y + 1]);
    });
  }
}
