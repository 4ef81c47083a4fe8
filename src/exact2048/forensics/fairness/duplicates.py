"""Games that are one game, or that start alike for longer than chance allows.

Two fair games share given spawns with a chance that is the product, over those spawns, of the tile's chance divided by
the number of empty cells. A match is reported only if that is below alpha, divided by the 8 turns and mirror images and
by the number of pairs of games. So honest games on tiny boards, which do repeat, are not reported.
"""

import math
import sqlite3
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from exact2048.errors import InputError
from exact2048.forensics.fairness.fingerprint import Fingerprint
from exact2048.rules.spawn import FOUR_CHANCE
from exact2048.text import counted

_SYMMETRIES = 8
_LOG_CHANCES = math.log(1 - FOUR_CHANCE), math.log(FOUR_CHANCE)
"""Of a 2 and of a 4."""
_NEIGHBOURS = (
    "SELECT * FROM games WHERE course <= ? ORDER BY course DESC LIMIT 1",
    "SELECT * FROM games WHERE course > ? ORDER BY course LIMIT 1",
)


class Match(NamedTuple):
    """How a game is related to an earlier one."""

    other: str
    """The earlier game's name. This is users' text."""
    duplicate: bool
    """Whether one game is the other, or its beginning. Otherwise they part at move `shared_moves` + 1."""
    shared_moves: int
    sentence: str
    game: bytes = b""
    """For a duplicate, the `Fingerprint.digest` of the first copy that was seen."""


class Duplicates:
    """An index of the games so far. It is kept in a temporary file, so memory does not grow with it.

    The games are sorted by their course. The earlier game that shares the longest start with a new one is then its
    neighbour on one side or the other, so no others are compared.
    """

    def __init__(self, alpha: float, expected_games: int = 2) -> None:
        self._alpha, self._expected, self._games = alpha, expected_games, 0
        self._index = sqlite3.connect("")
        # A game of usual length then fits on a page, and is compared without being fetched from others.
        self._index.executescript("PRAGMA page_size = 32768; PRAGMA cache_size = -16000; PRAGMA journal_mode = OFF")
        self._index.execute("CREATE TABLE games (course BLOB PRIMARY KEY, name BLOB, game BLOB) WITHOUT ROWID")

    def close(self) -> None:
        self._index.close()

    def add(self, name: str, new: Fingerprint) -> Match | None:
        """Remember a game, and say how it is related to the closest of the earlier ones, if it is."""
        self._games += 1
        try:
            neighbours = [row for query in _NEIGHBOURS for row in self._index.execute(query, [new.course])]
            matches = [match for row in neighbours if (match := _match(new, *row))]
            closest = max(matches, key=lambda match: (match.shared_moves, match.duplicate), default=None)
            match = closest if closest and self._is_beyond_chance(new, closest.shared_moves) else None
            row = new.course, name.encode(errors="surrogatepass"), match.game if match and match.game else new.digest
            self._index.execute("INSERT OR IGNORE INTO games VALUES (?, ?, ?)", row)
        except sqlite3.OperationalError as error:
            cause = f"the games cannot be kept for the search for duplicates ({error})"
            raise InputError("temporary folder", cause, "Make room on its disk, or audit fewer games at once") from None
        return match

    def _is_beyond_chance(self, game: Fingerprint, moves: int) -> bool:
        limit = math.log(self._alpha / _SYMMETRIES / math.comb(max(2, self._expected, self._games), 2))
        if not game.custom_start:  # the opening tiles may have come in any order
            opening = [_LOG_CHANCES[exponent - 1] for exponent in game.first_board if exponent]
            limit -= sum(opening) - math.log(math.comb(len(game.first_board), len(opening)))
        spawns = zip(game.fours(moves), game.rooms, strict=False)
        log_chances = (_LOG_CHANCES[four] - math.log(room) for four, room in spawns)
        return any(so_far < limit for so_far in accumulate(log_chances, initial=0))


def _match(new: Fingerprint, course: bytes, stored_name: bytes, game: bytes) -> Match | None:
    shared = min(len(course), len(new.course))
    contained = course[:shared] == new.course[:shared]
    if not contained:
        shared = int((np.frombuffer(course, np.uint8, shared) != np.frombuffer(new.course, np.uint8, shared)).argmax())
    if shared < new.first_move:
        return None
    other, moves = stored_name.decode(errors="surrogatepass"), (shared - new.first_move) // 2
    if not contained:
        sentence = (
            f"This game and {other} are the same for {counted(moves, 'move')}, which is too long for chance, and part "
            f"at move {moves + 1:,}. That shows a common origin, not a reload: a shared seed, a daily challenge or "
            "practice from a saved game does the same. It does not change the verdict."
        )
        return Match(other, False, moves, sentence)
    if len(course) == len(new.course):
        relation = f"This is the same game as {other}"
    elif len(course) > len(new.course):
        relation = f"This is the same game as {other}, cut short after {counted(moves, 'move')}"
    else:
        relation = f"This is the same game as {other}, which is cut short after {counted(moves, 'move')}"
    sentence = f"{relation}. One may be a turned or mirrored copy. This does not show who played it."
    return Match(other, True, moves, sentence, game)
