"""Why two scores differ: by their tiles, and by 4 points for each spawned 4."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol, Self

from exact2048.forensics.scores.charts import gap_charts, luck_chart
from exact2048.forensics.scores.claims import Stated, judge_reading
from exact2048.forensics.scores.judgement import Judgement
from exact2048.forensics.scores.luck import luck_at
from exact2048.forensics.verdict import DEFAULT_ALPHA, Verdict, badge, check_alpha, facts, fair_games, significant
from exact2048.records.claims import read_claim
from exact2048.records.refusals import within
from exact2048.rules import Board
from exact2048.rules.identity import FOUR_COST, Terms
from exact2048.rules.limits import Size
from exact2048.show import Block, Caveat, Columns, Heading, Note, Points, Section, Shown, Table, Text, Tiles
from exact2048.show.numbers import signed, whole
from exact2048.text import counted

COMPARISON_CAVEAT = (
    "This explains the gap. It does not show that either game was fair, or that either player is better."
)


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


class GapPoint(NamedTuple):
    """Two replays at a sum of tiles that both passed through."""

    mass: int
    gap: int
    """A's score minus B's."""
    fours_gap: int
    """The part of that which is due to 4s."""


class Side(NamedTuple):
    """A game at one moment. `fours` and `moves` are None where the score is impossible."""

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
        return f"<Side {self.name!r}, score {self.score:,}: {badge(self.verdict, self.judged.untested).text}>"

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
        counts = facts(self, "name", "board", "tiles", "score", "fours", "moves")
        return counts | facts(self.judged, "verdict", "untested", "reasons")


@dataclass(frozen=True, slots=True, repr=False)
class Comparison(Shown):
    """A's score minus B's, split by cause: `gap == tiles_gap + fours_gap`."""

    a: Side
    b: Side
    final: "Comparison | None" = None
    """Where `a` and `b` are the last moment at which two replays had the same tiles: their ends, if those differ."""
    remarks: tuple[str, ...] = ()
    gap_path: Sequence[GapPoint] = field(default=(), compare=False)

    def __repr__(self) -> str:
        return f"<Comparison {self.a.score:,} and {self.b.score:,}: {self.headline}>"

    @property
    def headline(self) -> str:
        """No score is said to be ahead of one that no game gives."""
        flagged = [(label, side.verdict) for label, side in self.sides if side.faults]
        if len(flagged) == 2 and self.a.verdict == self.b.verdict:
            return f"Both are {self.a.verdict}"
        if flagged:
            return " and ".join(f"{label} is {verdict}" for label, verdict in flagged)
        if not self.gap:
            return "The scores are equal"
        return f"{'A' if self.gap > 0 else 'B'} is {counted(abs(self.gap), 'point')} ahead"

    @property
    def sides(self) -> tuple[tuple[str, Side], ...]:
        return ("A", self.a), ("B", self.b)

    @property
    def untested(self) -> tuple[str, ...]:
        """What was not tested of either game."""
        return tuple(dict.fromkeys((*self.a.judged.untested, *self.b.judged.untested)))

    @property
    def possible(self) -> bool:
        return not (self.a.faults or self.b.faults)

    @property
    def same_tiles(self) -> bool:
        return self.a.tiles == self.b.tiles

    @property
    def gap(self) -> int:
        return self.a.score - self.b.score

    @property
    def tiles_gap(self) -> int:
        """What the gap would be if both games had spawned equally many 4s."""
        return (self.a.start_score + self.a.terms.score(0)) - (self.b.start_score + self.b.terms.score(0))

    @property
    def fours_gap(self) -> int:
        return self.gap - self.tiles_gap

    @property
    def fours(self) -> tuple[int | None, int | None]:
        return self.a.fours, self.b.fours

    @property
    def p_value(self) -> float | None:
        """The chance that two fair games differ by at least as many 4s, beyond what their masses explain."""
        if self.a.fours is None or self.b.fours is None or not self.possible:
            return None
        luck_a, luck_b = luck_at(self.a.terms.mass), luck_at(self.b.terms.mass)
        return significant(luck_a.difference_p_value(luck_b, self.a.fours - self.b.fours))

    @property
    def gap_reasons(self) -> tuple[str, ...]:
        """Where the gap comes from; empty if no game gives one of the scores."""
        if not self.possible:
            return ()
        return (*self.remarks, self._gap_sentence(), *self._one_move_apart(), *self._luck_sentence())

    @property
    def reasons(self) -> tuple[str, ...]:
        """Why a game is not consistent, and then where the gap comes from."""
        flagged = [
            f"{label} is {side.verdict}. {' '.join(side.faults or side.judged.reasons[:1])}"
            for label, side in self.sides
            if side.verdict is not Verdict.CONSISTENT
        ]
        return (*flagged, *self.gap_reasons)

    @property
    def caveat(self) -> str:
        """What it does not prove, and then what the verdicts on A and B do not."""
        theirs = (str(one.text) for _, side in self.sides for one in side.judged.blocks() if isinstance(one, Caveat))
        return " ".join(dict.fromkeys([COMPARISON_CAVEAT, *theirs] if self.possible else theirs))

    def exit_status(self, *, strict: bool = False) -> int:
        """A gap that is explained gives 0. With `strict`, both games must also be consistent and fully tested."""
        doubtful = self.untested or self.a.verdict.exit_status or self.b.verdict.exit_status
        return int(not self.possible or (strict and bool(doubtful)))

    def blocks(self) -> Iterator[Block]:
        yield Heading(self.headline + (" at the same tiles" if self.final else ""))
        a, b = (badge(side.verdict, side.judged.untested) for _, side in self.sides)
        yield Text(("A is ", a, " and B is ", b))
        yield Points(self.reasons)
        if names := [f"{label} is {side.name}." for label, side in self.sides if side.name != label]:
            yield Note(" ".join(names))
        yield from self._moment()
        if self.final:
            ends = [Text(f"{self.final.headline}."), Points(self.final.gap_reasons), *self.final._moment()]
            yield Section("At their ends", ends)
        yield from self._charts() if self.possible else ()
        for label, side in self.sides:
            detail = [block for block in side.judged.blocks() if not isinstance(block, Heading | Caveat)]
            yield Section(f"{label} alone", detail, folded=True, badge=badge(side.verdict, side.judged.untested))
        if caveat := self.caveat:
            yield Caveat(caveat)

    def as_json(self) -> dict[str, Any]:
        pictures = [side.judged.picture for _, side in self.sides]
        return {
            **facts(self, "same_tiles", "gap", "tiles_gap", "fours_gap", "fours", "p_value", "untested"),
            "a": self.a.as_json(),
            "b": self.b.as_json(),
            "final": self.final and self.final.as_json(),
            **facts(self, "reasons", "caveat"),
            **({"pictures": [picture and picture.as_json() for picture in pictures]} if any(pictures) else {}),
        }

    def _moment(self) -> Iterator[Block]:
        """The tiles, and what each side's score is made of."""
        a, b = self.a, self.b
        pairs = {
            "Score at the start": (a.start_score, b.start_score) if a.start_score or b.start_score else (None, None),
            "With no 4s": [side.start_score + side.terms.score(0) for side in (a, b)],
            "Spawned 4s": self.fours if self.possible else (None, None),
            "Score": (a.score, b.score),
            "Moves": (a.moves, b.moves) if self.possible else (None, None),
        }
        rows = [
            [name, whole(one), whole(other), signed(one - other)]
            for name, (one, other) in pairs.items()
            if one is not None and other is not None
        ]
        table = Table(["", "A", "B", "A - B"], rows, "<>>>")
        if self.same_tiles and a.board == b.board:
            yield Columns([a.shown_tiles("The tiles of both"), table])
        else:
            yield Columns([side.shown_tiles(label) for label, side in self.sides])
            yield table

    def _charts(self) -> Iterator[Block]:
        if len(self.gap_path) > 1:
            yield gap_charts(self.gap_path)
        claim = self.a.judged
        if self.same_tiles and isinstance(claim, Judgement):
            yield from filter(None, [claim.chart({label: side.score for label, side in self.sides})])
        else:
            series = luck_at(self.a.terms.mass).difference_series(luck_at(self.b.terms.mass))
            points = [(self.tiles_gap - FOUR_COST * difference, share) for difference, share in reversed(series)]
            yield luck_chart("The gaps that luck alone gives", "A's score minus B's", points, {"This gap": self.gap})

    def _gap_sentence(self) -> str:
        extra = abs(self.fours_gap) // FOUR_COST
        fours = f"{'B' if self.fours_gap > 0 else 'A'} spawned {counted(extra, 'more 4')}"
        product = f"{abs(self.fours_gap):,} = {FOUR_COST} x {extra:,}"
        if self.same_tiles and not self.tiles_gap:
            if not extra:
                return "The tiles and the scores are the same, so both games spawned equally many 4s."
            return (
                f"The tiles are the same, so the whole gap comes from 4s: {product}. {fours}, and each cost "
                f"{FOUR_COST} points, because it was not made by merging two 2s."
            )
        cause = "the games' starts" if self.same_tiles else "the tiles"
        split = f"Of the gap of {self.gap:+,}, {self.tiles_gap:+,} comes from {cause} and {self.fours_gap:+,} from 4s"
        return f"{split}: {fours}, and {product}." if extra else f"{split}."

    def _one_move_apart(self) -> Iterator[str]:
        """Two screenshots of the same tiles are easily taken a move apart."""
        (early, earlier), (late, later) = sorted(self.sides, key=lambda named: sum(named[1].tiles))
        move = _move_between(earlier.tiles, later.tiles)
        if move is None or (earlier.start, earlier.start_score) != (later.start, later.start_score):
            return
        points, spawn = move
        gap = self.gap - points if late == "A" else self.gap + points
        whole = f"{abs(gap):,} = {FOUR_COST} x {abs(gap) // FOUR_COST:,}, all from spawned 4s" if gap else "0"
        yield (
            f"{late}'s tiles are what {early}'s would be one move later, after a move that scores "
            f"{counted(points, 'point')} and spawns a {spawn}. If {late} was shown a move later, then one move earlier "
            f"both had the same tiles, and the gap was {whole}."
        )

    def _luck_sentence(self) -> list[str]:
        p_value = self.p_value
        if p_value is None or p_value == 1:
            return []
        usual = round(luck_at(self.a.terms.mass).mean - luck_at(self.b.terms.mass).mean)
        beyond = f", beyond the {abs(usual):,} that their lengths explain" if usual else ""
        extra = abs(self.fours_gap // FOUR_COST + usual)
        share = fair_games(p_value).replace("fair games", "pairs of fair games")
        return [f"{share[0].upper()}{share[1:]} differ by {counted(extra, 'spawned 4')} or more{beyond}."]


def compare_scores(
    board: Stated,
    score_a: int | str,
    score_b: int | str,
    *,
    board_b: Stated | None = None,
    size: int | Size | None = None,
    exponents: bool = False,
    alpha: float = DEFAULT_ALPHA,
) -> Comparison:
    """Explain the gap between two scores on one board or tile set, or on two if `board_b` is given.

    >>> comparison = compare_scores("2048 16 4 2", 20160, 20140)
    >>> comparison.gap, comparison.fours
    (20, (93, 98))
    """
    check_alpha(alpha)
    sides = []
    for label, tiles, score in ("A", board, score_a), ("B", board if board_b is None else board_b, score_b):
        with within(label):
            claim = judge_reading(read_claim(tiles, score, size=size, exponents=exponents), alpha)
        sides.append(Side.of_claim(label, claim))
    return Comparison(sides[0], sides[1])


def _move_between(earlier: tuple[int, ...], later: tuple[int, ...]) -> tuple[int, int] | None:
    """The points and the spawn of a move that could turn one list of tiles into the other, in some cells.

    >>> _move_between((8, 2, 2), (8, 4, 2)), _move_between((4, 2, 2), (8, 2))
    ((4, 2), None)
    """
    spawn = sum(later) - sum(earlier)
    if spawn not in (2, 4) or spawn not in later:
        return None
    before, after = Counter(earlier), Counter(later) - Counter([spawn])
    points = made = 0
    for tile in (2**power for power in range(1, max(later).bit_length())):
        merged = before[tile] + made - after[tile]
        if merged % 2 or not 0 <= merged <= before[tile]:
            return None
        points, made = points + merged * tile, merged // 2
    return points, spawn
