"""The rules that are checked, the known ways to break them, and which of those to blame."""

from collections import Counter
from collections.abc import Iterator
from enum import Enum, StrEnum
from itertools import count
from typing import NamedTuple

from exact2048.conformance.report import Example
from exact2048.rules import Board, Direction


class Rule(StrEnum):
    OPENING = "opening"
    SPAWN_VALUE = "spawn value"
    SPAWN_CELL = "spawn cell"
    SPAWN_COUNT = "spawn count"
    DIRECTIONS = "directions"
    MERGE_GUARD = "merge guard"
    SCORE = "score"
    BLOCKED = "blocked swipe"
    WIN = "win"
    OVER = "over"
    LEGAL = "legal moves"
    LARGE = "large tiles"
    SIZE = "size"
    STORAGE = "storage"


class Fault(Enum):
    """A rule, the name of the fault if it is a known kind, and what happens."""

    OPENING_COUNT = Rule.OPENING, "wrong number of opening tiles", "A game does not open with two tiles"
    OPENING_VALUE = Rule.OPENING, "opening tile not 2 or 4", "A game opens with a tile that is neither 2 nor 4"
    ODD_VALUE = Rule.SPAWN_VALUE, "new tile not 2 or 4", "A new tile is neither 2 nor 4"
    OVERWRITES = Rule.SPAWN_CELL, "spawn on an occupied cell", "The new tile replaces another"
    SPAWNS_FIRST = Rule.SPAWN_CELL, "spawn before the slide", "The new tile appears first and slides with the rest"
    NO_SPAWN = Rule.SPAWN_COUNT, "missing spawn", "No new tile follows a move"
    EXTRA_SPAWN = Rule.SPAWN_COUNT, "extra spawn", "More than one new tile follows a move"
    IGNORED = Rule.DIRECTIONS, "ignored move", "A legal move changes nothing"
    WRONG_WAY = Rule.DIRECTIONS, "wrong direction", "The tiles go another way than asked"
    STOPS_SHORT = Rule.DIRECTIONS, "incomplete slide", "Tiles stop short of the wall or of each other"
    JUMPS = Rule.DIRECTIONS, "merge across another tile", "Tiles pass one another"
    ACROSS_LINES = Rule.DIRECTIONS, "merge across lines", "A tile merges with one in another row or column"
    WRONG_PAIR = Rule.DIRECTIONS, "wrong pair of three merged", "The pair nearest the wall is not the one to merge"
    MISSED_MERGE = Rule.DIRECTIONS, "missed merge", "Two equal tiles meet and do not merge"
    OTHER_SLIDE = Rule.DIRECTIONS, None, "The board after a move is not the original's"
    CASCADE = Rule.MERGE_GUARD, "cascading merge", "A tile made by a merge merges again in the same move"
    ONE_MERGE = Rule.MERGE_GUARD, "one merge per line", "A merge keeps another pair in its line from merging"
    STALE_GUARD = Rule.MERGE_GUARD, "guard not cleared", "A merge in an earlier move keeps two equal tiles from merging"
    HALF_SCORE = Rule.SCORE, "half score", "A merge scores one of the tiles that merged, not the tile made"
    ONE_MERGE_SCORED = Rule.SCORE, "only some merges scored", "A move with several merges scores only some of them"
    SPAWN_SCORED = Rule.SCORE, "spawn scored", "New tiles add to the score"
    EXPONENTS_SCORED = Rule.SCORE, "exponents scored", "A merge scores the exponent of the tile made, not its value"
    SCORE_WRAPS = Rule.SCORE, "score overflow", "The score wraps around at 16 bits"
    START_SCORE = Rule.SCORE, "score not reset", "A new game does not start at 0"
    OTHER_SCORE = Rule.SCORE, None, "A move does not score the sum of the tiles that it makes"
    BLOCKED_SPAWN = Rule.BLOCKED, "spawn after a blocked swipe", "A swipe that moves nothing brings a new tile"
    BLOCKED_SCORE = Rule.BLOCKED, "penalty for a blocked swipe", "A swipe that moves nothing changes the score"
    BLOCKED_ENDS = Rule.BLOCKED, "blocked swipe ends the game", "A swipe that moves nothing ends the game"
    BLOCKED_DRAW = Rule.BLOCKED, "draw on a blocked swipe", "A swipe that moves nothing uses a random draw"
    EARLY_WIN = Rule.WIN, "win too early", "The game is won before there is a 2048"
    MISSED_WIN = Rule.WIN, "missed win", "A merge makes 2048 and the game is not won"
    FORGOTTEN_WIN = Rule.WIN, "win forgotten", "A game that was won is no longer won"
    ENDS_AT_WIN = Rule.WIN, "game ends at the win", "The game is over once it has a 2048, though moves remain"
    STAYS_PAUSED = Rule.WIN, "cannot keep playing", "Moves are still ignored after the choice to keep playing"
    EARLY_OVER = Rule.OVER, "game over too early", "The game is over while a move remains"
    LATE_OVER = Rule.OVER, "game over missed", "No move remains, but the game is not over"
    WRONG_LEGAL = Rule.LEGAL, None, "The moves listed as legal are not those that change the board"
    OVERFLOW = Rule.LARGE, "overflow", "Tiles go wrong when they grow large"
    LARGE_CRASH = Rule.LARGE, "crash at a large tile", "It crashes when tiles grow large"
    STALE_SAVE = Rule.STORAGE, "wrong saved game", "What is kept under gameState is not the game on the board"
    LOST_KEPT = Rule.STORAGE, "lost game kept", "A lost game stays under gameState"
    WRONG_BEST = Rule.STORAGE, "wrong best score", "What is kept under bestScore is not the best score"

    def __init__(self, rule: Rule, kind: str | None, sentence: str) -> None:
        self.rule, self.kind, self.sentence = rule, kind, sentence

    def __str__(self) -> str:
        return f"{self.rule}: {self.kind or self.sentence.lower()}"


class Case(NamedTuple):
    board: Board | None
    move: Direction | None
    expected: str
    got: str

    @property
    def weight(self) -> tuple[bool, int, int]:
        """A case that can be replayed comes before one that cannot, and then the fewer and smaller its tiles."""
        tiles = self.board.tiles if self.board else ()
        return self.move is None, len(tiles), sum(tiles)

    def example(self) -> Example:
        move = None if self.move is None else self.move.word
        return Example(str(self.board) if self.board else None, move, self.expected, self.got)


class Finding(NamedTuple):
    fault: Fault
    times: int
    smallest: Case


Explanation = tuple[Fault, ...]
"""Faults that together would give what was seen."""

_Readings = tuple[Explanation, ...]


class Mismatches:
    """Departures from the rule, each with every explanation that fits it.

    One departure can have several: a tile that slid the wrong way, with the new tile in its old cell, looks just like
    a new tile after a blocked swipe. So the blame goes to the fewest faults that explain all the departures.
    """

    def __init__(self) -> None:
        self._times: Counter[_Readings] = Counter()
        self._smallest: dict[_Readings, Case] = {}

    def add(self, case: Case, *suspects: Fault | Explanation) -> None:
        """The likeliest explanation comes first."""
        readings = tuple(dict.fromkeys((one,) if isinstance(one, Fault) else one for one in suspects))
        self._times[readings] += 1
        if readings not in self._smallest or case.weight < self._smallest[readings].weight:
            self._smallest[readings] = case

    def suspects(self) -> set[Fault]:
        return {fault for readings in self._times for explanation in readings for fault in explanation}

    def findings(self) -> list[Finding]:
        """The commonest first."""
        blamed = self._blamed()
        fitting = {readings: [one for one in readings if blamed.issuperset(one)] for readings in self._times}

        if Fault.OTHER_SLIDE in blamed:  # then it is likelier than two known faults at once
            for explanations in fitting.values():
                explanations.sort(key=len)

        def finding(fault: Fault) -> Finding:
            def doubt(readings: _Readings) -> tuple[object, ...]:
                """The best example needs this fault, shows no other, and looks like it at first sight."""
                first, is_needed = fitting[readings][0], all(fault in one for one in fitting[readings])
                return not is_needed, len(first), first != readings[0], self._smallest[readings].weight

            own = [readings for readings in self._times if fault in fitting[readings][0]]
            return Finding(fault, sum(self._times[readings] for readings in own), self._smallest[min(own, key=doubt)])

        return sorted((finding(fault) for fault in Fault if fault in blamed), key=lambda found: -found.times)

    def _blamed(self) -> frozenset[Fault]:
        """Of the smallest sets of faults that explain everything, the one with the likeliest explanations."""

        def unlikeliness(faults: frozenset[Fault]) -> int:
            ranks = (([*map(faults.issuperset, readings)].index(True), n) for readings, n in self._times.items())
            return sum(rank * times for rank, times in ranks)

        clearest_first = sorted(self._times, key=len)
        choices = (list(_explaining(clearest_first, frozenset(), most)) for most in count())
        return min(next(filter(None, choices)), key=unlikeliness)


def _explaining(departures: list[_Readings], faults: frozenset[Fault], most: int) -> Iterator[frozenset[Fault]]:
    """The ways to add to `faults` until they explain all these departures, with at most `most` in all."""
    # A slide that is wrong in no known way explains almost anything, so it counts as three faults.
    if len(faults) + 2 * (Fault.OTHER_SLIDE in faults) > most:
        return
    left = [readings for readings in departures if not any(map(faults.issuperset, readings))]
    if not left:
        yield faults
    for explanation in left[0] if left else ():
        yield from _explaining(left, faults.union(explanation), most)
