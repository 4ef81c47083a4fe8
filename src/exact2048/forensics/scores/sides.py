"""One side of a comparison: a game at one moment, with the verdict on it."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Protocol, Self

from exact2048.forensics.scores.judgement import Judgement
from exact2048.forensics.verdict import Verdict, labelled
from exact2048.rules import Board
from exact2048.rules.identity import Terms
from exact2048.show import Block, Tiles


class Judged(Protocol):
    """The verdict on a game alone, as `score` or `audit` gives it."""

    @property
    def verdict(self) -> Verdict: ...
    @property
    def reasons(self) -> Sequence[str]: ...
    @property
    def untested(self) -> Sequence[str]: ...
    @property
    def picture(self) -> Any: ...
    def blocks(self) -> Iterable[Block]: ...


class Side(NamedTuple):
    """`fours` and `moves` are None where the score is impossible."""

    name: str
    """Users' text."""
    judged: Judged
    """For a replay it covers the whole game."""
    tiles: tuple[int, ...]
    board: Board | None
    score: int
    fours: int | None
    moves: int | None
    faults: tuple[str, ...] = ()
    """Why no game gives this board and score."""
    start: Terms = Terms(0, 0)
    """The terms of a custom start."""
    start_score: int = 0

    @classmethod
    def of_claim(cls, name: str, claim: Judgement) -> Self:
        assert claim.score is not None
        faults = claim.reasons if claim.verdict is Verdict.IMPOSSIBLE else ()
        return cls(name, claim, claim.tiles, claim.board, claim.score, claim.fours, claim.moves, faults)

    def __repr__(self) -> str:
        return f"<Side {self.name!r}, score {self.score:,}: {labelled(self.verdict, self.judged.untested)}>"

    @property
    def verdict(self) -> Verdict:
        return self.judged.verdict

    @property
    def terms(self) -> Terms:
        """T and W of what was played."""
        return Terms.of(self.tiles).since(self.start)

    def shown_tiles(self, caption: str) -> Tiles:
        return Tiles(self.board.rows, caption) if self.board else Tiles.listed(self.tiles, 4, caption)

    def as_json(self) -> dict[str, Any]:
        facts = {"name": self.name, "board": self.board and str(self.board), "tiles": list(self.tiles)}
        counts = {"score": self.score, "fours": self.fours, "moves": self.moves}
        verdict = {"verdict": str(self.verdict), "untested": list(map(str, self.judged.untested))}
        return facts | counts | verdict | {"reasons": list(self.judged.reasons)}
