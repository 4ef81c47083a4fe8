"""The rules that are checked, the known ways to break them, and which of those to blame."""

from collections import Counter
from enum import Enum, StrEnum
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


class Mismatches:
    """Departures from the rule, each with every fault that could have caused it.

    One departure can have several readings: a tile that slid the wrong way, with the spawn in its old cell, looks
    just like a spawn after a blocked swipe. So the blame goes to the fewest faults that explain them all.
    """

    def __init__(self) -> None:
        self._times: Counter[tuple[Fault, ...]] = Counter()
        self._smallest: dict[tuple[Fault, ...], Case] = {}

    def add(self, case: Case, *suspects: Fault) -> None:
        """The suspects come in order of preference."""
        self._times[suspects] += 1
        if suspects not in self._smallest or case.weight < self._smallest[suspects].weight:
            self._smallest[suspects] = case

    def findings(self) -> list[Finding]:
        """The commonest first."""
        found, left = [], dict(self._times)
        while left:
            support: dict[Fault, tuple[int, int]] = {}
            for suspects, times in left.items():
                for place, fault in enumerate(suspects):
                    explained, preference = support.get(fault, (0, 0))
                    support[fault] = explained + times, preference - place * times
            blamed = max(support, key=support.__getitem__)
            groups = [suspects for suspects in left if blamed in suspects]
            clearest = min(groups, key=lambda group: (self._smallest[group].weight, group.index(blamed), len(group)))
            found.append(Finding(blamed, sum(map(left.pop, groups)), self._smallest[clearest]))
        return found
