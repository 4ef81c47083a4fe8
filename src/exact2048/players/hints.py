"""What each move is worth in one position."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from exact2048.errors import InputError
from exact2048.kernels.choice import can_compile
from exact2048.players.answers import (
    POINTS_SENTENCE,
    Answer,
    Unit,
    by_word,
    percent,
    risk_heading,
    risk_words,
    risks_sentence,
    with_article,
)
from exact2048.players.effort import HINT, HORIZON, PLAY, Effort, checked_horizon
from exact2048.players.search import Searcher, searcher_for, warmup
from exact2048.players.tables.formations.lookup import FormationSource
from exact2048.players.tables.formations.recognition import Fit, built_fits, chosen_fits, evident_fits, no_fit, tiles_of
from exact2048.players.tables.formations.shapes import SLACK, parse_choice
from exact2048.players.tables.formations.storage import built_tables
from exact2048.players.tables.solved import SolvedBoard, advice_on_solving, has_table
from exact2048.rules import Board, Direction
from exact2048.text import counted


@dataclass(frozen=True, slots=True)
class Hint:
    """The value and the risk of each legal move, and its chance where that is known. Higher values are better."""

    board: Board
    values: dict[Direction, float]
    """If `exact`, the points still to come under the best play. Otherwise an estimate: 0 is lost, 100 is as now."""
    exact: bool
    risks: dict[Direction, float]
    """The exact chance that the game ends within `horizon` moves, if the rest of them are the safest."""
    horizon: int
    """Less than was asked for if that would have taken too long."""
    depth: int | None = None
    nodes: int | None = None
    """How far the search got. None for exact values, which need none."""
    chances: dict[Direction, float] | None = None
    """For each move that keeps the formation, the exact chance of making `goal` by play that keeps it too."""
    fit: Fit | None = None
    """The formation on the board. Without `chances`, its table is not built."""
    provisional: bool = False
    """Whether the shallow plain search stood in for the compiled one."""
    asked_horizon: int | None = None

    @property
    def best(self) -> Direction | None:
        """By `values`. None if no move is legal. Of equals, the first."""
        return self.by_value.best

    @property
    def best_by_chance(self) -> Direction | None:
        """None unless some move is known to have a chance."""
        return self.by_chance.best if self.by_chance.top else None

    @property
    def recommended(self) -> Direction | None:
        """The move to show: an exact chance counts for more than an estimate."""
        return self.best if self.best_by_chance is None else self.best_by_chance

    @property
    def goal(self) -> int | None:
        return self.fit.goal if self.fit and self.chances is not None else None

    @property
    def source(self) -> str:
        """The name of the formation that gave the chances, or else "solved" or "search"."""
        return self.fit.formation.name if self.fit and self.goal else "solved" if self.exact else "search"

    @property
    def by_value(self) -> Answer:
        return Answer(Unit.POINTS if self.exact else Unit.ESTIMATE, self.values)

    @property
    def by_chance(self) -> Answer:
        return Answer(Unit.CHANCE, self.chances or {})

    @property
    def headline(self) -> str:
        if self.recommended is None:
            return "The game is over: no move changes the board." if self.board.tiles else "The board has no tiles."
        best = f"Best move: {self.recommended.word}"
        if self.best_by_chance is not None:
            return f"{best}, with {with_article(percent(self.by_chance.top))} chance of making {self.goal}."
        if self.provisional:
            return f"{best} ({'provisional' if can_compile() else 'shallow'} estimate)."
        return f"{best} ({'exact' if self.exact else 'estimate'})."

    @property
    def table(self) -> list[list[str]]:
        """Headings, and a row of text for each legal move, best first."""
        if self.best_by_chance is None:
            headings, *rows = self.by_value.table()
        else:
            headings, *rows = self.by_chance.table(self.goal)
            leaving = [move for move in self.by_value.ranked if move not in self.by_chance.values]
            rows += [[move.word, "not known", "moves a wall"] for move in leaving]
            if self._walls_can_merge:
                return [headings, *rows]
        risks = by_word(self.risks)
        return [[*headings, risk_heading(self.horizon)], *([*row, risk_words(risks[row[0]])] for row in rows)]

    @property
    def sentences(self) -> list[str]:
        """Which numbers are exact, and what they mean."""
        if not self.values:
            return [self.headline]
        risks = risks_sentence(self.horizon, None if self.provisional else self.asked_horizon)
        if self.exact:
            return [POINTS_SENTENCE, risks]
        if self.fit and self.best_by_chance is not None:
            chances = (
                f"The large tiles are the walls of the formation {self.source}. Each chance is that of {self.fit.aim}. "
                "It is exact for the best play that keeps the formation: no wall moves or merges, and the other tiles "
                f"add up to {self.fit.goal + SLACK} or less. Play that leaves the formation may do better."
            )
            merging = "Some walls here are equal, and would merge in a real game. The chances assume that they cannot."
            return [chances, merging if self._walls_can_merge else risks]
        ahead = f"looks {counted(self.depth or 1, 'move')} ahead"
        search = f"The order of the moves is the opinion of a search that {ahead}, and a strong player may know better."
        return [self._why_no_chance, search, *self._provisional, risks, *advice_on_solving(self.board.size)]

    def as_json(self) -> dict[str, Any]:
        def word(move: Direction | None) -> str | None:
            return None if move is None else move.word

        return {
            "board": str(self.board),
            "best": word(self.best),
            "values": by_word(self.values),
            "exact": self.exact,
            "risks": by_word(self.risks),
            "horizon": self.horizon,
            "depth": self.depth,
            "nodes": self.nodes,
            "sentences": self.sentences,
            "chances": None if self.chances is None else by_word(self.chances),
            "goal": self.goal,
            "source": self.source,
            "best_by_chance": word(self.best_by_chance),
            "formation": self.fit and self.fit.as_json(),
            "provisional": self.provisional,
            "recommended": word(self.recommended),
            "headline": self.headline,
            "table": self.table,
        }

    @property
    def _walls_can_merge(self) -> bool:
        return self.fit is not None and self.fit.placement.walls_can_merge(tiles_of(self.board))

    @property
    def _why_no_chance(self) -> str:
        if self.fit is None:
            return "No exact chance of success is known for this position."
        name = f"the formation {self.fit.formation.name}"
        if self.chances is not None:
            return f"No play that keeps {name} has any chance of {self.fit.aim}, so it has to be given up."
        where = "" if can_compile() else " where exact2048 is installed with Numba"
        return f"This is {name}. For the exact chance of making {self.fit.goal}, run `{self.fit.command}`{where}."

    @property
    def _provisional(self) -> list[str]:
        if not self.provisional:
            return []
        if not can_compile():
            return ["The search here is shallow. The installed program looks further ahead."]
        return ["This hint is provisional: a deeper search is being prepared, so ask again in a minute."]


def hint(
    board: Board,
    *,
    effort: Effort | None = None,
    horizon: int = HORIZON,
    formation: str | None = None,
    goal: int | None = None,
    wait: bool = True,
    progress: Callable[[int], None] | None = None,
) -> Hint:
    """Weigh the moves on `board`: from its solved table if there is one, and otherwise by search.

    If the board holds a formation, the hint has chances too. `formation` and `goal` choose one. With `wait=False`, and
    no effort or longer horizon asked for, a search that is not compiled yet is compiled in the background, and this
    hint is provisional. `progress` is told of the positions searched.

    >>> found = hint(Board.parse("2,4,8,16/4,8,16,32/8,16,32,64/128,128,4,2"), effort=Effort(depth=3), horizon=1)
    >>> {move.word: round(risk, 6) for move, risk in found.risks.items()}
    {'right': 1.0, 'left': 0.1}
    """
    if not isinstance(board, Board):
        raise InputError("board", f"a {type(board).__name__} is not a Board", "Use Board(rows) or Board.parse")
    horizon = checked_horizon(horizon)
    fit, chances = _chances(board, formation, goal)
    plain = not can_compile() or not (wait or effort or horizon > HORIZON or warmup.is_ready())
    searcher = searcher_for(board.size, effort or HINT, plain=plain)
    solved = _solved(board)
    risks, answer = searcher.run(
        lambda: (searcher.risks(board, horizon), solved or searcher.answer(board)), _reporter(searcher, progress)
    )
    if plain:
        warmup.start()
    elif board.size == (4, 4):
        warmup.note_ready()
    return Hint(
        board,
        answer.values,
        solved is not None,
        risks.by_move,
        risks.horizon,
        answer.depth,
        answer.nodes,
        chances=None if chances is None else chances.values,
        fit=fit,
        provisional=plain and not effort and solved is None,
        asked_horizon=horizon,
    )


def autoplay_move(board: Board) -> Direction | None:
    """A move that is found quickly enough to play by, always by the same search, with the same effort on any size."""
    if solved := _solved(board):
        return solved.best
    return searcher_for(board.size, PLAY.effort((4, 4), can_compile())).answer(board).best


def warm_up() -> None:
    """Compile all that a hint needs."""
    hint(Board.empty(4), effort=Effort(depth=1))


def _solved(board: Board) -> Answer | None:
    if not has_table(board.size):
        return None
    with closing(SolvedBoard(board.size)) as source:
        return source.answer(board)


def _chances(board: Board, formation: str | None, goal: int | None) -> tuple[Fit | None, Answer | None]:
    """The first fit whose chances can be had, or else the first fit."""
    built, (shape, goal) = built_tables(), parse_choice(formation, goal)
    if shape is None and goal is None:
        fits = evident_fits(board, built) + built_fits(board, built)
    elif not (fits := chosen_fits(board, shape, goal, built)):
        raise no_fit(shape, goal)
    for fit in dict.fromkeys(fits):
        with closing(FormationSource(fit)) as source:
            if answer := source.answer(board):
                return fit, answer
    return next(iter(fits), None), None


def _reporter(searcher: Searcher, progress: Callable[[int], None] | None) -> Callable[[], bool]:
    """A `stop` that never stops, but tells `progress` of the nodes since it was last asked."""
    seen = 0

    def report() -> bool:
        nonlocal seen
        before, seen = seen, searcher.nodes
        if progress and seen != before:
            progress(seen - before if seen >= before else seen)
        return False

    return report
