"""A game: slides, spawns, the score, the win and the end."""

import copy
from collections.abc import Callable
from typing import NamedTuple, Self

from exact2048.errors import InputError
from exact2048.rules.board import Board, Direction, Slide
from exact2048.rules.limits import MAX_INDEX, Size, board_size, whole_number
from exact2048.rules.seeds import chosen_seed, spawn_draws
from exact2048.rules.spawn import OPENING_TILES, Spawn, choose_spawn
from exact2048.show import Block, Shown, Tiles

WINNING_TILE = 2048


class State(NamedTuple):
    """A game at one moment. With the seed and the index, it is all that is needed to go on."""

    board: Board
    score: int = 0
    moves: int = 0
    fours: int = 0
    won: bool = False
    playing_on: bool = False


class Turn(NamedTuple):
    """What a swipe did. It is false if the swipe was blocked or ignored."""

    slide: Slide
    spawn: Spawn | None

    @property
    def moved(self) -> bool:
        return self.spawn is not None

    @property
    def gain(self) -> int:
        return self.slide.gain

    def __bool__(self) -> bool:
        return self.moved


class Game(Shown):
    """One game under the original's rule.

    Spawns come from `seed` and `index` (without a seed, from a fresh one kept in `game.seed`), or from `random`,
    which is called as the original calls `Math.random`. A game from a `board` has no opening, and its first
    spawn is number 2 as in any other. With `stop_at_win`, moves are ignored from the win until `keep_playing()`.

    >>> game = Game(seed=2048)
    >>> game.move(Direction.UP).gain
    4
    >>> game.score, game.moves, game.undo(), game.score
    (4, 1, True, 0)
    """

    def __init__(
        self,
        size: int | Size | None = None,
        seed: int | None = None,
        index: int = 0,
        *,
        random: Callable[[], float] | None = None,
        board: Board | None = None,
        score: int = 0,
        stop_at_win: bool = False,
    ) -> None:
        if random is not None and seed is not None:
            raise InputError("Game", "both seed and random were given", "Choose one source of spawns")
        if board is not None and not isinstance(board, Board):
            raise InputError("board", f"a {type(board).__name__} is not a Board", "Use Board(rows) or Board.parse")
        if board is not None and size is not None and board_size(size) != board.size:
            raise InputError("Game", "the board is not of the size given", "Leave out size")
        self.seed = chosen_seed(seed) if random is None else None
        self.index = whole_number(index, "index", 0, MAX_INDEX)
        self.stop_at_win = stop_at_win
        self._random = random
        self._drawn: dict[int, tuple[float, float]] = {}
        self._past: list[tuple[State, Direction, Spawn]] = []

        self.start = board
        self.opening: tuple[Spawn, ...] = ()
        if board is None:
            board = Board.empty(4 if size is None else size)
            for number in range(OPENING_TILES):
                spawn = choose_spawn(board, *self._draws(number))
                board = board.place(*spawn)
                self.opening += (spawn,)
        fours = sum(spawn.tile == 4 for spawn in self.opening)
        self.start_score = whole_number(score, "score")
        self.state = State(board, self.start_score, fours=fours)

    @classmethod
    def resume(cls, state: State, *, seed: int, index: int = 0, stop_at_win: bool = False) -> Self:
        """Go on from a stored moment of a seeded game. Undo reaches back only to that moment."""
        game = cls(seed=seed, index=index, board=state.board, score=state.score, stop_at_win=stop_at_win)
        game.state = state
        return game

    @property
    def board(self) -> Board:
        return self.state.board

    @property
    def score(self) -> int:
        """The sum of all tiles made by merging."""
        return self.state.score

    @property
    def moves(self) -> int:
        """Moves that changed the board and were not undone."""
        return self.state.moves

    @property
    def fours(self) -> int:
        """The 4s spawned, those of the opening included."""
        return self.state.fours

    @property
    def won(self) -> bool:
        """Whether a merge has made 2048."""
        return self.state.won

    @property
    def over(self) -> bool:
        return self.board.over

    @property
    def paused(self) -> bool:
        """Whether the game waits for `keep_playing()`."""
        return self.stop_at_win and self.won and not self.state.playing_on

    @property
    def history(self) -> list[tuple[Direction, Spawn]]:
        """The moves that stand, each with the spawn that followed it."""
        return [(direction, spawn) for _, direction, spawn in self._past]

    def move(self, direction: Direction | int | str) -> Turn:
        """Slide, then spawn. A blocked swipe changes nothing and uses no draw."""
        now = self.state
        slide = now.board.slide(direction)
        if self.paused or not slide.moved:
            return Turn(Slide(now.board, slide.direction, now.board, gain=0), spawn=None)
        spawn = choose_spawn(slide.board, *self._draws(OPENING_TILES + now.moves))
        self._past.append((now, slide.direction, spawn))
        self.state = State(
            board=slide.board.place(*spawn),
            score=now.score + slide.gain,
            moves=now.moves + 1,
            fours=now.fours + (spawn.tile == 4),
            won=now.won or slide.makes(WINNING_TILE),
            playing_on=now.playing_on,
        )
        return Turn(slide, spawn)

    def undo(self) -> bool:
        """Take back the latest move, if there is one. The next move gets the same draws: undo buys no luck."""
        if not self._past:
            return False
        self.state = self._past.pop()[0]
        return True

    def keep_playing(self) -> None:
        """Go on past the win. As in the original, this lasts for the rest of the game."""
        self.state = self.state._replace(playing_on=True)

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _past=copy.copy(self._past), _drawn=copy.copy(self._drawn))
        return twin

    def blocks(self) -> list[Block]:
        return [Tiles(self.board.rows, f"Score {self.score:,}, move {self.moves:,}")]

    def __repr__(self) -> str:
        return f"<Game {self.board} score={self.score} moves={self.moves} seed={self.seed}>"

    def _draws(self, number: int) -> tuple[float, float]:
        if self.seed is not None:
            return spawn_draws(self.seed, self.index, number)
        if number not in self._drawn:
            self._drawn[number] = self._draw(), self._draw()
        return self._drawn[number]

    def _draw(self) -> float:
        assert self._random is not None
        draw = self._random()
        if not 0 <= draw < 1:
            raise InputError("random", f"it gave {draw!r}", "Return floats from 0 up to, but not including, 1")
        return draw
