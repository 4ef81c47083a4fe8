"""A correct 2048 that shares no code with the package, and clones of it with one fault each."""

import random
from typing import NamedTuple

OPPOSITE = {"up": "down", "down": "up", "left": "right", "right": "left"}


class Correct:
    def __init__(self, size=(4, 4), *, loads=True, seed=0):
        self.rows, self.columns = size
        self.loads, self.chance = loads, random.Random(seed)
        across = [[(row, column) for column in range(self.columns)] for row in range(self.rows)]
        self.lines = {"left": across, "up": [list(line) for line in zip(*across, strict=True)]}
        self.lines |= {OPPOSITE[way]: [line[::-1] for line in lines] for way, lines in self.lines.items()}
        self.cells = [cell for line in across for cell in line]

    def reset(self):
        self.start([[0] * self.columns for _ in range(self.rows)])
        self.open()

    def load(self, board):
        if not self.loads:
            raise NotImplementedError
        self.start(board)

    def start(self, board):
        self.board, self.score, self.won = board, 0, False

    def open(self):
        self.spawn()
        self.spawn()

    def move(self, direction):
        before, self.made = [row[:] for row in self.board], []
        for line in self.lines[direction]:
            tiles = self.slide([before[row][column] for row, column in line])
            for (row, column), tile in zip(line, tiles + [0] * len(line), strict=False):
                self.board[row][column] = tile
        if self.board == before:
            self.blocked()
        else:
            self.score += self.points()
            self.won = self.wins()
            self.after_move()

    def slide(self, line):
        return self.merge([tile for tile in line if tile])

    def merge(self, tiles):
        if len(tiles) < 2:
            return tiles
        if self.match(*tiles[:2]):
            return [self.join(tiles[0]), *self.merge(tiles[2:])]
        return [tiles[0], *self.merge(tiles[1:])]

    def match(self, first, second):
        return first == second

    def join(self, tile):
        self.made.append(2 * tile)
        return 2 * tile

    def points(self):
        return sum(self.made)

    def wins(self):
        return self.won or 2048 in self.made

    def blocked(self):
        pass

    def after_move(self):
        self.spawn()

    def spawn(self):
        if empty := [(row, column) for row, column in self.cells if not self.board[row][column]]:
            row, column = self.cell(empty)
            self.board[row][column] = self.value()

    def cell(self, empty):
        return self.chance.choice(empty)

    def value(self):
        return 4 if self.chance.random() < 0.1 else 2

    def has_pair(self, *directions):
        lines = [[self.board[row][column] for row, column in line] for way in directions for line in self.lines[way]]
        return any(line[place] == line[place + 1] for line in lines for place in range(len(line) - 1))

    @property
    def full(self):
        return all(map(all, self.board))

    @property
    def over(self):
        return self.full and not self.has_pair("left", "up")

    @property
    def largest(self):
        return max(map(max, self.board))


class Pauses(Correct):
    def move(self, direction):
        if not self.won:
            super().move(direction)


class Clone(NamedTuple):
    game: type
    rule: str
    kind: str | None
    needs: str | None
    """What shows the fault, if a few hundred moves on a small board do not, such as "2048", "load" or "sample"."""


CLONES = {}


def breaks(rule, kind=None, needs=None):
    def register(game):
        CLONES[game.__name__] = Clone(game, rule, kind, needs)
        return game

    return register


@breaks("merge guard", "cascading merge")
class Cascades(Correct):
    def merge(self, tiles):
        rested = []
        for tile in tiles:
            rested.append(self.join(rested.pop()) if rested and rested[-1] == tile else tile)
        return rested


@breaks("merge guard", "cascading merge")
class MergesUntilStill(Correct):
    def slide(self, line):
        tiles = super().slide(line)
        return tiles if len(tiles) == sum(map(bool, line)) else self.slide(tiles)


@breaks("merge guard", "one merge per line")
class OneMergePerLine(Correct):
    def merge(self, tiles):
        for place in range(len(tiles) - 1):
            if tiles[place] == tiles[place + 1]:
                return [*tiles[:place], self.join(tiles[place]), *tiles[place + 2 :]]
        return tiles


@breaks("merge guard", "guard not cleared", needs="load")
class GuardStays(Correct):
    def start(self, board):
        super().start(board)
        self.made = []

    def move(self, direction):
        self.guarded = self.made
        super().move(direction)

    def match(self, first, second):
        return first == second and first not in self.guarded


@breaks("directions", "wrong pair of three merged")
class FarPairFirst(Correct):
    def slide(self, line):
        return super().slide(line[::-1])[::-1]


@breaks("directions", "wrong pair of three merged")
class FarPairFirstDownwards(Correct):
    def move(self, direction):
        self.step = -1 if direction == "down" else 1
        super().move(direction)

    def slide(self, line):
        return super().slide(line[:: self.step])[:: self.step]


@breaks("directions", "wrong direction")
class UpsideDown(Correct):
    def move(self, direction):
        super().move(OPPOSITE[direction] if direction in ("up", "down") else direction)


@breaks("directions", "wrong direction")
class Transposed(Correct):
    def move(self, direction):
        super().move({"up": "left", "left": "up", "down": "right", "right": "down"}[direction])


@breaks("directions", "ignored move")
class NeverDown(Correct):
    def move(self, direction):
        if direction != "down":
            super().move(direction)


@breaks("directions", "missed merge")
class NoMergeAcrossGaps(Correct):
    def slide(self, line):
        gap = line.index(0) if 0 in line else None
        return self.merge(line) if gap is None else self.merge(line[:gap]) + self.slide(line[gap + 1 :])


@breaks("directions", "merge across another tile")
class MergesThroughTiles(Correct):
    def merge(self, tiles):
        if not tiles:
            return []
        first, *rest = tiles
        if first in rest:
            rest.remove(first)
            first = self.join(first)
        return [first, *self.merge(rest)]


@breaks("directions", "merge across another tile", needs="four in a line")
class JumpsOverAMergedTile(Correct):
    """2,4,4,2 gives 4,8. With 4,2,2,4 that looks just like a cascade."""

    def merge(self, tiles):
        placed, unmerged = [], []
        for tile in tiles:
            if unmerged and placed[unmerged[-1]] == tile:
                placed[unmerged.pop()] = self.join(tile)
            else:
                unmerged.append(len(placed))
                placed.append(tile)
        return placed


@breaks("directions", "merge across lines")
class RowsWrapAround(Correct):
    """It keeps one flat list of cells, in which the end of a row touches the start of the next."""

    def move(self, direction):
        self.carried = 0
        self.rows_left = [row[:] for row in self.board[1:]] if direction == "left" else []
        super().move(direction)

    def slide(self, line):
        tiles = super().slide(line[1:] if self.carried else line)
        below = self.rows_left.pop(0) if self.rows_left else [0]
        self.carried = tiles == line and line[-1] == below[0]
        return [*tiles[:-1], self.join(tiles[-1])] if self.carried else tiles


@breaks("directions", "incomplete slide")
class LeavesGaps(Correct):
    def merge(self, tiles):
        if len(tiles) > 1 and tiles[0] == tiles[1]:
            return [self.join(tiles[0]), 0, *self.merge(tiles[2:])]
        return super().merge(tiles)


@breaks("directions", "incomplete slide")
class OneStep(Correct):
    def slide(self, line):
        if 0 not in line:
            return self.merge(line)
        return self.merge(line[: line.index(0)]) + line[line.index(0) + 1 :]


@breaks("directions")
class SwallowsTheThird(Correct):
    def merge(self, tiles):
        if len(tiles) > 2 and tiles[0] == tiles[1] == tiles[2]:
            return [self.join(tiles[0]), *self.merge(tiles[3:])]
        return super().merge(tiles)


@breaks("directions")
class MergeDoesNotDouble(Correct):
    def join(self, tile):
        return super().join(tile) // (2 if tile == 4 else 1)


@breaks("blocked swipe", "spawn after a blocked swipe")
class SpawnsWhenBlocked(Correct):
    def blocked(self):
        self.spawn()


@breaks("blocked swipe", "penalty for a blocked swipe")
class FinesBlockedSwipes(Correct):
    def blocked(self):
        self.score -= 1


@breaks("blocked swipe", "blocked swipe ends the game")
class EndsWhenBlocked(Correct):
    def start(self, board):
        super().start(board)
        self.forfeited = False

    def blocked(self):
        self.forfeited = True

    @property
    def over(self):
        return self.forfeited or super().over


@breaks("blocked swipe", "penalty for a blocked swipe")
class ForfeitsWhenBlocked(EndsWhenBlocked):
    """It plays the swipe like any other, with a new tile even on a full board, and then calls it a foul."""

    def blocked(self):
        super().blocked()
        self.score -= 1
        if self.full:
            self.board[0][0] = self.value()
        self.spawn()


@breaks("score", "half score")
class HalfScore(Correct):
    def points(self):
        return sum(self.made) // 2


@breaks("score", "only some merges scored")
class ScoresTheLastMerge(Correct):
    def points(self):
        return sum(self.made[-1:])


@breaks("score", "exponents scored")
class ScoresExponents(Correct):
    def points(self):
        return sum(tile.bit_length() - 1 for tile in self.made)


@breaks("score", "spawn scored")
class ScoresSpawns(Correct):
    def value(self):
        tile = super().value()
        self.score += tile
        return tile


@breaks("score", "score not reset")
class KeepsItsScore(Correct):
    def reset(self):
        score = getattr(self, "score", 0)
        super().reset()
        self.score = score


@breaks("score", "score overflow", needs="load")
class ShortScore(Correct):
    def points(self):
        return (self.score + sum(self.made)) % 2**16 - self.score


@breaks("score")
class ComboBonus(Correct):
    def points(self):
        return sum(self.made) * len(self.made)


@breaks("over", "game over too early")
class OverWhenFull(Correct):
    @property
    def over(self):
        return self.full


@breaks("over", "game over too early")
class OverlooksColumns(Correct):
    @property
    def over(self):
        return self.full and not self.has_pair("left")


@breaks("over", "game over too early", needs="load")
class OverlooksOneCorner(Correct):
    @property
    def over(self):
        corner, self.board[-1][-1] = self.board[-1][-1], self.board[-1][-1] and -1
        dead = super().over
        self.board[-1][-1] = corner
        return dead


@breaks("over", "game over missed")
class NeverOver(Correct):
    over = False


@breaks("win", "win too early", needs="2048")
class WinsAt1024(Pauses):
    def wins(self):
        return self.won or 1024 in self.made


@breaks("win", "missed win", needs="2048")
class WinsAt4096(Correct):
    def wins(self):
        return self.won or 4096 in self.made


@breaks("win", "win forgotten", needs="2048")
class WinsForOneMove(Correct):
    def wins(self):
        return 2048 in self.made


@breaks("win", "game ends at the win", needs="2048")
class EndsAtTheWin(Correct):
    @property
    def over(self):
        return self.won or super().over


@breaks("large tiles", "overflow", needs="load")
class WrapsAt65536(Correct):
    def join(self, tile):
        return super().join(tile) % 2**16


@breaks("large tiles", "overflow", needs="load")
class FourBitsACell(Correct):
    def match(self, first, second):
        return first == second < 32768


@breaks("large tiles", "overflow", needs="2048")
class OneByteACell(Correct):
    def join(self, tile):
        return super().join(tile) % 256


@breaks("large tiles", "crash at a large tile", needs="load")
class ShortTable(Correct):
    def join(self, tile):
        return super().join([2**exponent for exponent in range(15)][tile.bit_length() - 1])


@breaks("spawn count", "extra spawn")
class TwoSpawns(Correct):
    def after_move(self):
        self.spawn()
        self.spawn()


@breaks("spawn count", "missing spawn")
class NoSpawnAfterAMerge(Correct):
    def after_move(self):
        if not self.made:
            self.spawn()


@breaks("spawn value", "wrong share of 4s")
class HalfFours(Correct):
    def value(self):
        return self.chance.choice((2, 4))


@breaks("spawn value", "wrong share of 4s", needs="sample")
class OnlyTwos(Correct):
    def value(self):
        return 2


@breaks("spawn value", "wrong share of 4s", needs="sample")
class TwelvePercentFours(Correct):
    def value(self):
        return 4 if self.chance.random() < 0.12 else 2


@breaks("spawn value", "wrong share of 4s", needs="sample")
class EightPercentFours(Correct):
    def value(self):
        return 4 if self.chance.random() < 0.08 else 2


@breaks("spawn value", "wrong share of 4s", needs="sample")
class BagOfTen(Correct):
    bag = ()

    def value(self):
        tile, *self.bag = self.bag or self.chance.sample([2] * 9 + [4], 10)
        return tile


@breaks("spawn value", "new tile not 2 or 4")
class SomeEights(Correct):
    def value(self):
        return 8 if self.chance.random() < 0.03 else super().value()


@breaks("spawn cell", "biased cell")
class FirstEmptyCell(Correct):
    def cell(self, empty):
        return empty[0]


@breaks("spawn cell", "biased cell", needs="sample")
class RoundsItsDraw(Correct):
    def cell(self, empty):
        return empty[round(self.chance.random() * (len(empty) - 1))]


@breaks("spawn cell", "biased cell", needs="sample")
class ScansFromARandomCell(Correct):
    def cell(self, empty):
        start = self.chance.choice(self.cells)
        return next((cell for cell in empty if cell >= start), empty[0])


@breaks("spawn cell", "biased cell", needs="sample")
class RowThenCell(Correct):
    def cell(self, empty):
        row = self.chance.choice(sorted({row for row, _ in empty}))
        return self.chance.choice([cell for cell in empty if cell[0] == row])


@breaks("spawn cell", "biased cell", needs="sample")
class LikesOneCorner(Correct):
    def cell(self, empty):
        return self.chance.choices(empty, [1.5 if cell == (0, 0) else 1 for cell in empty])[0]


@breaks("spawn cell", "biased cell", needs="sample")
class LikesCompany(Correct):
    def cell(self, empty):
        tiles = set(self.cells) - set(empty)
        lonely = [tiles.isdisjoint([(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)]) for r, c in empty]
        return self.chance.choices(empty, [1 if alone else 1.5 for alone in lonely])[0]


@breaks("spawn cell", "biased cell", needs="sample")
class OneDrawForBoth(Correct):
    def cell(self, empty):
        self.draw = self.chance.random()
        return empty[int(self.draw * len(empty))]

    def value(self):
        return 2 if self.draw < 0.9 else 4


@breaks("spawn cell", "spawn on an occupied cell")
class SpawnsAnywhere(Correct):
    def cell(self, empty):
        return self.chance.choice(self.cells)


@breaks("spawn cell", "spawn before the slide")
class SpawnsFirst(Correct):
    def move(self, direction):
        self.made = []
        lines = [[self.board[row][column] for row, column in line] for line in self.lines[direction]]
        self.early = not self.full and any([*self.slide(line), *[0] * len(line)][: len(line)] != line for line in lines)
        if self.early:
            self.spawn()
        super().move(direction)

    def after_move(self):
        if not self.early:
            self.spawn()


@breaks("opening", "wrong number of opening tiles")
class OneOpeningTile(Correct):
    def open(self):
        self.spawn()


@breaks("opening", "wrong share of 4s", needs="sample")
class OpensWithTwos(Correct):
    def open(self):
        for row, column in self.chance.sample(self.cells, 2):
            self.board[row][column] = 2


@breaks("opening", "biased cell")
class OpensInACorner(Correct):
    def open(self):
        self.board[0][0] = self.value()
        self.spawn()


@breaks("legal moves")
class ListsEveryMove(Correct):
    legal = ("up", "right", "down", "left")
