"""The numbers beside the board: score = T - W - 4b, and what luck has had to do with it."""

from dataclasses import asdict, dataclass
from typing import Any, Self

from exact2048.rules import State
from exact2048.rules.identity import FOUR_COST, Terms, expected_fours


@dataclass(frozen=True, slots=True)
class Panel:
    """In a game that starts from a position, every term counts from there, and the score then is `start_score`."""

    start_score: int
    total: int
    """T."""
    mass: int
    """W."""
    fours: int
    """b."""
    spawns: int
    identity_score: int
    """start_score + T - W - 4b. The game's own score is added up from its merges."""
    expected_fours: float
    """The mean of b over fair games with this W."""
    luck: float
    """The score less that of the same tiles with the expected 4s: points that luck gave, or cost if negative."""
    from_position: bool
    """Whether the game starts from a position. The merges before it are then unknown, and were not added up."""

    @classmethod
    def of(cls, state: State, start: State | None) -> Self:
        terms, start_score = Terms.of(state.board.tiles), 0
        if start:
            terms, start_score = terms.since(Terms.of(start.board.tiles)), start.score
        expected = expected_fours(terms.mass)
        return cls(
            start_score=start_score,
            total=terms.total,
            mass=terms.mass,
            fours=state.fours,
            spawns=terms.moves(state.fours, opening=0),
            identity_score=start_score + terms.score(state.fours),
            expected_fours=expected,
            luck=FOUR_COST * (expected - state.fours),
            from_position=start is not None,
        )

    def as_json(self) -> dict[str, Any]:
        return asdict(self)
