"""The chances of a new tile at single positions of a fork, where we choose the random draws.

A sample of play cannot see a fork that turns crooked at a score which play seldom reaches. So each of many positions is
screened: the same move is made a few dozen times, with the draws spread evenly. A game that spends one draw on each
choice then gives exactly the original's shares. One that does not may just use its draws in another way, so the
positions that stray furthest are measured again, exactly if one draw decides, and otherwise by a large sample.
"""

import math
import random
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

import numpy as np

from exact2048.conformance.protocol import RESET, Subject
from exact2048.conformance.report import Example, RuleResult
from exact2048.conformance.spawns.biases import cell_name
from exact2048.conformance.spawns.tally import Tally
from exact2048.rules import Board, Slide
from exact2048.rules.game import WINNING_TILE
from exact2048.rules.limits import Size
from exact2048.rules.notation import fold
from exact2048.rules.spawn import FOUR_CHANCE
from exact2048.show.numbers import percent

Aspect = Literal["value", "cell"]

KINDS = {"value": "wrong share of 4s", "cell": "biased cell"}
FALSE_ALARM = 1e-6
"""For all the measurements of a run."""

_SUSPECTS = 2
"""For each aspect, this many positions are measured again from each end of the screening."""

_LEAST_SCREENING_MOVES, _SAMPLE_MOVES = 60, 4000
_TOLERANCE = 0.0005
_NO_TILE, _OTHER_TILE = "null", "other"


class Moment(NamedTuple):
    """A move to make, and the score before it."""

    slide: Slide
    score: float

    def fair(self, aspect: Aspect) -> dict[str, float]:
        """The original's chance of each outcome that is judged."""
        empty = self.slide.board.empty_cells()
        if aspect == "value":
            return {"4": FOUR_CHANCE, _OTHER_TILE: 0}
        return {"{},{}".format(*cell): 1 / len(empty) for cell in empty}


class _Share(NamedTuple):
    """How often one outcome came up at one position."""

    moment: Moment
    outcome: str
    found: float
    fair: float
    moves: int
    """0 if `found` is exact."""

    @property
    def straying(self) -> float:
        """In standard deviations of one move. What cannot happen in the original counts as 1 in 100."""
        return (self.found - self.fair) / math.sqrt(self.fair * (1 - self.fair) or 0.01)


def moments(size: Size, count: int, largest: int, chance: random.Random) -> Iterator[Moment]:
    """Positions with every number of empty cells and every top tile up to `largest`, at scores that fit them."""
    cells = size[0] * size[1]
    tops = range(2, largest.bit_length())
    for number in range(count):
        top = tops[number % len(tops)]
        filled = 1 + (number + number // len(tops)) % (cells - 1)
        tiles = [2**top, *(2 ** chance.randint(1, max(top - rank, 1)) for rank in range(1, filled))]
        tiles += [0] * (cells - filled)
        chance.shuffle(tiles)
        board = Board(fold(tiles, size))
        # A tile 2^k is worth (k - 1) * 2^k, less 4 for each spawned 4 in it, of which there is about one in each 22.
        score = sum((tile.bit_length() - 2) * tile - 4 * (tile // 22) for tile in board.tiles)
        slides = [board.slide(direction) for direction in board.legal_moves()]
        # Without a merge, the new tile finds the score and the empty cells that were chosen.
        yield Moment(chance.choice([slide for slide in slides if not slide.gain] or slides), score)


class Measurement:
    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        self.screened: dict[Aspect, list[_Share]] = {"value": [], "cell": []}
        self.failures: dict[Aspect, RuleResult] = {}

    def screen(self, moment: Moment) -> None:
        step = math.lcm(round(1 / FOUR_CHANCE), len(moment.slide.board.empty_cells()))
        moves = step * math.ceil(_LEAST_SCREENING_MOVES / step)
        counts = self._ask("tally", moment, count=moves, evenly=True)
        if _NO_TILE in counts["cell"]:
            self._subject.ask(RESET)  # another fault stands in the way, and it may have ended the game
        elif counts["draws"] or len(counts["cell"]) > 1:  # a generator of its own may be seeded by the position
            for aspect, shares in self.screened.items():
                shares.append(_furthest(moment, aspect, counts[aspect], moves))

    def confirm(self, aspect: Aspect) -> None:
        if self.is_exact(aspect):
            return
        ranked = sorted(self.screened[aspect], key=lambda share: (share.moment.slide.gain, share.moment.score))
        highest, lowest = (sorted(ranked, key=lambda one: way * one.straying)[:_SUSPECTS] for way in (-1, 1))
        measured = [found for share in highest + lowest if (found := self._measure(share.moment, aspect))]
        if wrong := [share for share, is_wrong in measured if is_wrong]:
            worst = max(wrong, key=lambda share: round(abs(share.straying), 3))
            self.failures[aspect] = _failure(aspect, worst, [share for share, _ in measured])

    def is_exact(self, aspect: Aspect) -> bool:
        """Whether screening gave exactly the original's shares at every position."""
        return all(abs(share.found - share.fair) < 1e-9 for share in self.screened[aspect])

    def summary(self, aspect: Aspect) -> str:
        """What was measured, where no bias was found."""
        if not (shares := self.screened[aspect]):
            return ""
        where = f"{len(shares):,} positions with scores up to {max(share.moment.score for share in shares):,.0f}"
        if not self.is_exact(aspect):
            return f"Repeating one move at each of {where} showed no bias."
        found = "one new tile in ten was a 4" if aspect == "value" else "each empty cell got the same share"
        return f"With evenly spread draws, {found} at each of {where}."

    def _measure(self, moment: Moment, aspect: Aspect) -> tuple[_Share, bool] | None:
        """The outcome that strays furthest, and whether that is beyond doubt."""
        if exact := self._ask("exact", moment, aspect=aspect)["chances"]:
            share = _furthest(moment, aspect, exact, 0)
            return None if _NO_TILE in exact else (share, abs(share.found - share.fair) > _TOLERANCE)
        counts = self._ask("tally", moment, count=_SAMPLE_MOVES, evenly=False)[aspect]
        share = _furthest(moment, aspect, counts, _SAMPLE_MOVES)
        alpha = FALSE_ALARM / (len(self.screened) * 2 * _SUSPECTS * len(moment.fair(aspect)))
        hits = np.arange(_SAMPLE_MOVES) < round(share.found * _SAMPLE_MOVES)
        tally = Tally(np.full(_SAMPLE_MOVES, share.fair), hits, alpha)
        return None if _NO_TILE in counts else (share, tally.excess >= 0 or share.found > share.fair == 0)

    def _ask(self, op: str, moment: Moment, **details: Any) -> Any:
        slide = moment.slide
        position = {"board": slide.before.rows, "direction": slide.direction.word, "score": moment.score}
        won = max(slide.before.tiles) >= WINNING_TILE
        return self._subject.ask({"op": op, **position, "won": won, "slid": slide.board.rows, **details})


def _furthest(moment: Moment, aspect: Aspect, counts: dict[str, float], moves: int) -> _Share:
    fair = moment.fair(aspect)
    shares = (_Share(moment, outcome, counts.get(outcome, 0) / (moves or 1), fair[outcome], moves) for outcome in fair)
    return max(shares, key=lambda share: abs(share.straying))


def _failure(aspect: Aspect, worst: _Share, measured: list[_Share]) -> RuleResult:
    slide = worst.moment.slide
    kind = KINDS[aspect]
    if worst.outcome == _OTHER_TILE:
        what, kind, reason = "a tile other than 2 or 4", "new tile not 2 or 4", "A new tile can be neither 2 nor 4."
    elif aspect == "value":
        measured = [share for share in measured if share.outcome == worst.outcome]
        what = "a 4"
        low, high = (pick(share.found for share in measured) for pick in (min, max))
        reason = f"The chance of a 4 is {percent(worst.found)}, not 10%."
        if high - low > (0.05 if any(share.moves for share in measured) else _TOLERANCE):
            reason = f"The chance of a 4 is not fixed: it was measured at {percent(low)} and at {percent(high)}."
        if all(share.found in (0, 1) for share in measured):
            reason = "No random draw decided the value where it was measured: " + (
                "the position does." if low < high else f"it was always a {4 if high else 2}."
            )
    else:
        row, column = map(int, worst.outcome.split(","))
        what, reason = f"a new tile {cell_name(row, column)}", "The empty cells are not equally likely."
    method = f"in {worst.moves:,} tries" if worst.moves else "over all draws"
    got = f"a chance of {percent(worst.found)}, measured {method}, at a score of {worst.moment.score:,.0f}"
    got += f" before the move and {worst.moment.score + slide.gain:,.0f} after it" if slide.gain else ""
    expected = f"{what} with a chance of {percent(worst.fair)}"
    example = Example(str(slide.before), slide.direction.word, expected, got)
    return RuleResult(f"spawn {aspect}", "fail", reason, kind, example)
