"""What each move is worth in one position."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from exact2048.errors import InputError
from exact2048.kernels.choice import can_compile
from exact2048.players.analysis.grades import grade
from exact2048.players.answers import Answer, MoveValues, Unit, by_word, percent
from exact2048.players.effort import HINT, HORIZON, Effort, checked_horizon
from exact2048.players.player import table_leads
from exact2048.players.search import Searcher, searcher_for, warmup
from exact2048.players.search.searcher import LEARNED_SIZE
from exact2048.players.tables.formations.lookup import Formations, Held
from exact2048.players.tables.formations.recognition import Fit, no_fit, tiles_of
from exact2048.players.tables.formations.shapes import FORMATION_GOALS, SLACK
from exact2048.players.tables.solved import advice_on_solving, solved_answer
from exact2048.players.weighing import as_chances, checked_goals
from exact2048.progress import Progress, begin, quiet
from exact2048.rules import Board, Direction
from exact2048.show import Block, Caveat, Columns, Heading, Note, Section, Shown, Table, Text, Tiles, Tip
from exact2048.show.blocks import Line
from exact2048.text import counted


@dataclass(frozen=True, slots=True)
class Hint(Shown):
    """The best move in a position, with each legal move's chance and its risk."""

    board: Board
    searched: Answer
    """The player's own view: of a solved board, or of the search."""
    estimated: Answer | None
    """On 4x4, the default player's chances."""
    held: Held
    follows_table: bool
    """Whether the formation's table chooses the move: because it does better, or because the user asked about it."""
    answers: tuple[Answer, ...]
    """What a move is graded by."""
    risks: MoveValues
    """The exact chance that the game ends within `horizon` moves, if the rest of them are the safest."""
    horizon: int
    """Less than was asked for if that would have taken too long."""
    asked_horizon: int
    provisional: bool
    """Whether the shallow plain search stood in for the compiled one."""

    @property
    def best(self) -> Direction | None:
        """None if no move is legal."""
        return next(iter(self._ranked), None)

    recommended = best

    @property
    def best_by_chance(self) -> Direction | None:
        return self._chances.best if self._chances and self._chances.top else None

    @property
    def values(self) -> MoveValues:
        """If `exact`, the points still to come under the best play. Otherwise the search's values: 0 is lost."""
        return self.searched.values

    @property
    def exact(self) -> bool:
        return self.searched.exact

    @property
    def depth(self) -> int | None:
        """How many moves ahead the search looked. None for exact values, which need no search."""
        return self.searched.depth

    @property
    def nodes(self) -> int | None:
        return self.searched.nodes

    @property
    def chances(self) -> MoveValues | None:
        """Of making `goal`: exact for the moves that keep a formation, and otherwise estimated. None off 4x4."""
        return self._chances.values if self._chances else None

    @property
    def goal(self) -> int | None:
        return self._chances.goal if self._chances else None

    @property
    def source(self) -> str:
        """The name of the formation that gave the chances, or "estimate". Off 4x4, "solved" or "search"."""
        if self.held.fit and self.held.answer:
            return self.held.fit.formation.name
        return "estimate" if self.estimated else "solved" if self.exact else "search"

    @property
    def figures(self) -> dict[Direction, str]:
        """A few words for each legal move, best first."""
        return {move: self._figure(self._shown, move) for move in self._ranked}

    @property
    def figures_title(self) -> str:
        return _title(self._shown)

    @property
    def headline(self) -> str:
        if self.best is None:
            return "The game is over: no move changes the board." if self.board.tiles else "The board has no tiles."
        shown, move = self._shown, self.best.word.capitalize()
        if shown.unit is Unit.ESTIMATE:
            return f"{move} is best, in the search's opinion."
        if shown.is_chance and self.board.slide(self.best).makes(shown.goal or 0):
            return f"{move} makes {shown.goal}."
        return f"{move}: {'exactly ' if shown.exact else ''}{shown.figure(self.best)} {shown.aim}."

    def blocks(self) -> Iterator[Block]:
        yield Heading(self.headline)
        tiles = Tiles(self.board.rows, arrows=[] if self.best is None else [(self.best.word, "good")])
        if self.best is None:
            yield tiles
        else:
            yield Columns([tiles, self.table()])
            yield from self.notes()

    def table(self) -> Table:
        """The moves, best first. Their risks are left out where there are none."""
        columns: dict[str, Callable[[Direction], Line]] = {"Move": lambda move: move.word}
        for answer in self._columns:
            columns[_title(answer)] = lambda move, of=answer: self._figure(of, move)  # type: ignore[misc]
        if any(self.risks.values()) and not self._walls_can_merge:
            columns[f"Lose in {self.horizon}"] = lambda move: percent(self.risks[move]) if self.risks[move] else "none"
        columns["Grade"] = lambda move: grade(move, self.answers).badge if move in self.answers[0].values else ""
        rows = [[cell(move) for cell in columns.values()] for move in self._ranked]
        return Table(list(columns), rows, "<" + ">" * (len(columns) - 2))

    def notes(self) -> Iterator[Block]:
        """Whose chances they are, in a line, and then the detail."""
        fit, said = self.held.fit, []
        if self.estimated in self._columns:
            said.append("An estimate is the chance that our default player would have from here.")
        elif not self._columns:
            said.append("No chance is known on a board of this size, and a strong player may know better.")
        if fit and self.held.answer:
            said.append(f"An exact chance is for the best play that keeps the formation {self.source}.")
        if self._walls_can_merge:
            said.append("It assumes that equal walls cannot merge, though here they could.")
        yield Caveat(" ".join(said) or "The points still to come are exact: on average, under the best play.")
        if self.provisional and can_compile():
            yield Note("This hint is provisional: a deeper search is being prepared, so ask again in a minute.")
        if fit and not self.held.answer:
            yield Tip(f"This is the formation {fit.formation.name}. For exact chances, run `{fit.command}`.")
        yield from map(Tip, [] if self.exact else advice_on_solving(self.board.size))
        yield Section("How it was worked out", [Text(sentence) for sentence in self._method()], folded=True)

    def as_json(self) -> dict[str, Any]:
        def word(move: Direction | None) -> str | None:
            return None if move is None else move.word

        return {
            "board": str(self.board),
            "best": word(self.best),
            "goal": self.goal,
            "chances": None if self.chances is None else by_word(self.chances),
            "source": self.source,
            "estimate": self.estimated and {"goal": self.estimated.goal, "chances": by_word(self.estimated.values)},
            "values": by_word(self.values),
            "exact": self.exact,
            "risks": by_word(self.risks),
            "horizon": self.horizon,
            "depth": self.depth,
            "nodes": self.nodes,
            "best_by_chance": word(self.best_by_chance),
            "formation": self.held.fit and self.held.fit.as_json(),
            "provisional": self.provisional,
            "recommended": word(self.best),
        }

    @property
    def _chances(self) -> Answer | None:
        return self.held.answer or self.estimated

    @property
    def _shown(self) -> Answer:
        """The answer that the best move is the best of."""
        return (self.held.answer if self.follows_table else self.estimated) or self.searched

    @property
    def _columns(self) -> list[Answer]:
        shown = [self._shown, None if self.follows_table else self.held.answer]
        return [answer for answer in shown if answer and answer.unit is not Unit.ESTIMATE]

    @property
    def _ranked(self) -> list[Direction]:
        return list(dict.fromkeys([*(self._shown.ranked if self.follows_table else []), *self.searched.ranked]))

    @property
    def _walls_can_merge(self) -> bool:
        return self.held.answer is not None and _walls_can_merge(self.held.fit, self.board)

    def _figure(self, answer: Answer, move: Direction) -> str:
        if answer.unit is Unit.ESTIMATE:
            return grade(move, self.answers).word
        return answer.figure(move) if move in answer.values else "moves a wall"

    def _method(self) -> Iterator[str]:
        if (fit := self.held.fit) and self.held.answer:
            yield (
                f"The large tiles are the formation's walls. Each exact chance is that of {fit.aim}, while no wall "
                f"moves or merges and the other tiles add up to {fit.goal + SLACK} or less. Play that leaves the "
                "formation may do better."
            )
        if self.depth and not self.follows_table:
            ahead, boards = counted(self.depth, "move"), counted(self.nodes or 0, "position")
            yield f"The search looked up to {ahead} ahead, at {boards}."
        if not self._walls_can_merge:
            ends = f"the game ends within {counted(self.horizon, 'move')}, if you play as safely as possible"
            if any(self.risks.values()):
                yield f"“Lose in {self.horizon}” is the exact chance that {ends}. It says nothing about later moves."
            else:
                yield f"After no move is there any chance that {ends}."
        if self.horizon < self.asked_horizon and not self.provisional:
            yield f"Looking {self.asked_horizon} moves ahead would have taken too long here."


def hint(
    board: Board,
    *,
    effort: Effort | None = None,
    horizon: int = HORIZON,
    formation: str | None = None,
    goal: int | None = None,
    wait: bool = True,
    progress: Progress = quiet,
) -> Hint:
    """Weigh the moves on `board`. On 4x4 each gets its chance of making `goal`, by default the next top tile.

    If the board holds a formation, its chances are exact. `formation` and `goal` choose one, and then its table chooses
    the move. With `wait=False`, and no effort or longer horizon asked for, a search that is not compiled yet is
    compiled in the background, and this hint is provisional. `progress` is told of the positions searched.

    >>> found = hint(Board.parse("2,4,8,16/4,8,16,32/8,16,32,64/128,128,4,2"), effort=Effort(depth=3), horizon=1)
    >>> {move.word: round(risk, 6) for move, risk in found.risks.items()}
    {'right': 1.0, 'left': 0.1}
    """
    if not isinstance(board, Board):
        raise InputError("board", f"a {type(board).__name__} is not a Board", "Use Board(rows) or Board.parse")
    horizon, goal = checked_horizon(horizon), None if goal is None else checked_goals(goal).item()
    formations = Formations(formation, goal if formation or goal in FORMATION_GOALS else None)
    held = formations.on(board)
    if not held.fit and (formation or (goal and board.size != LEARNED_SIZE)):
        raise no_fit(formations.shape, goal)
    if goal and not formations.named:
        held = Held(None, None)

    plain = not can_compile() or not (wait or effort or horizon > HORIZON or warmup.is_ready(board.size))
    searcher, solved = searcher_for(board.size, effort or HINT, plain=plain), solved_answer(board)
    risks, searched = searcher.run(
        lambda: (searcher.risks(board, horizon), solved or searcher.answer(board)), _reporter(searcher, progress)
    )
    if plain:
        warmup.start()
    else:
        warmup.note_ready(board.size)

    estimated, graded = None, searched
    if board.size == LEARNED_SIZE:
        [estimated] = as_chances([board], [searched], goal or 2 * max(4, *board.tiles[:1], 0))
        [graded] = as_chances([board], [searched])
    exact = [held.answer] if held.answer and held.answer.top else []
    follows_table = bool(exact) and (
        formations.named or _walls_can_merge(held.fit, board) or table_leads(board, exact[0], searched)
    )
    answers = tuple(exact if follows_table and _walls_can_merge(held.fit, board) else [graded, *exact])
    provisional = plain and not effort and solved is None
    return Hint(board, searched, estimated, held, follows_table, answers, *risks, horizon, provisional)


def warm_up() -> None:
    """Compile all that a hint needs."""
    for size in (4, 5):
        hint(Board.empty(size), effort=Effort(depth=1))


def _title(answer: Answer) -> str:
    if answer.unit is Unit.ESTIMATE:
        return "The search's opinion"
    return (f"Make {answer.goal}" if answer.is_chance else "To come") + (" (exact)" if answer.exact else "")


def _walls_can_merge(fit: Fit | None, board: Board) -> bool:
    return fit is not None and fit.placement.walls_can_merge(tiles_of(board))


def _reporter(searcher: Searcher, progress: Progress) -> Callable[[], bool]:
    """A `stop` that never stops, but tells `progress` of the nodes since it was last asked."""
    seen = 0
    begin(progress, "Positions searched")

    def report() -> bool:
        nonlocal seen
        before, seen = seen, searcher.nodes
        if seen != before:
            progress(seen - before if seen >= before else seen)
        return False

    return report
