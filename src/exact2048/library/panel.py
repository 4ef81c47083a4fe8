"""The numbers beside the board: score = T - W - 4b, and what luck has had to do with it."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import Any, Self

from exact2048.forensics.scores.derivation import score_sum
from exact2048.rules import State
from exact2048.rules.identity import FOUR_COST, Terms, expected_fours
from exact2048.show import Badge, Block, Figures, Note, Section, Shown, Table
from exact2048.show.blocks import Line

LUCK_NOTE = (
    "A spawned 4 skips the merge of two 2s, so it costs 4 points. This counts only what spawned, not where it landed."
)


@dataclass(frozen=True, slots=True)
class Panel(Shown):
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
    """start_score + T - W - 4b."""
    expected_fours: float
    """The mean of b over fair games with this W."""
    luck: float
    """The score less that of the same tiles with the expected 4s: points that luck gave, or cost if negative."""
    merged_score: int
    """The game's own score, which is added up from its merges."""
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
            merged_score=state.score,
            from_position=start is not None,
        )

    def blocks(self) -> Iterator[Block]:
        table = score_sum(Terms(self.total, self.mass), self.fours, self.identity_score, start_score=self.start_score)
        *terms, (name, score, _) = table.rows
        terms.append([name, score, self._check])
        luck = Figures(
            {
                "4s so far": f"{self.fours:,}",
                "Expected": f"{self.expected_fours:,.1f}",
                "In points": f"{self.luck:+,.1f}",
            }
        )
        ledger = Table([], [[term, meaning, value] for term, value, meaning in terms], "<<>", total=True)
        yield Section("The score since the start" if self.from_position else "Why this score", [ledger])
        yield Section("Luck", [luck, Note(LUCK_NOTE)])

    @property
    def _check(self) -> Line:
        if self.identity_score != self.merged_score:
            return Badge("not the sum of merges", "bad")
        return "" if self.from_position else Badge("sum of merges", "good")

    def as_json(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}
