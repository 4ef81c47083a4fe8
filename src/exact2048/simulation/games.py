"""How a run of consecutive games ended."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from exact2048.rules.limits import Size


@dataclass(frozen=True, eq=False)
class Games:
    """Entry i of each array describes the game with index `first_index + i`."""

    first_index: int
    boards: NDArray[np.uint8]
    """Exponents, of shape (games, rows, columns)."""
    scores: NDArray[np.int64]
    moves: NDArray[np.int64]
    fours: NDArray[np.int64]
    """The 4s spawned, those of the opening included."""

    @classmethod
    def blank(cls, size: Size, first_index: int, count: int) -> Self:
        scores, moves, fours = np.zeros((3, count), np.int64)
        return cls(first_index, np.zeros((count, *size), np.uint8), scores, moves, fours)

    def __len__(self) -> int:
        return len(self.scores)

    @property
    def indexes(self) -> NDArray[np.int64]:
        return np.arange(self.first_index, self.first_index + len(self))

    def fill(self, part: "Games") -> None:
        """Copy some of these games into their places."""
        start = part.first_index - self.first_index
        places = slice(start, start + len(part))
        self.boards[places], self.scores[places] = part.boards, part.scores
        self.moves[places], self.fours[places] = part.moves, part.fours


class Played(NamedTuple):
    games: Games
    tops: NDArray[np.uint8]
    """The largest exponent on each last board."""
    made: NDArray[np.bool_] | None
    """Whether each game made the target, if there is one."""
