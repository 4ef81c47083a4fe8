"""Play games, add up their merges, and hold the sum against the score identity after every move."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

from exact2048.display import Plotted
from exact2048.errors import InputError
from exact2048.lab.steps import MAX_STEPS, Step, first_steps
from exact2048.records import Record
from exact2048.rules import Game
from exact2048.rules.identity import Terms
from exact2048.rules.limits import MAX_INDEX, Size, playable_size, whole_number
from exact2048.rules.policies import POLICIES, choose, play
from exact2048.rules.seeds import chosen_seed
from exact2048.text import counted, quoted

CAVEAT = "This checks our scoring. It does not show that a score which fits its board was earned."


@dataclass(frozen=True, slots=True)
class Mismatch:
    index: int
    move: int
    board: str
    score: int
    implied_fours: float
    fours: int


@dataclass(frozen=True, slots=True, repr=False)
class IdentityResult(Plotted):
    seed: int
    games: int
    moves: int
    fours: int
    mismatch: Mismatch | None
    """The first position at which the identity failed. The experiment stops there."""
    endings: tuple[tuple[int, int], ...]
    """The 4s that a game spawned, and by how much its score fell short of T - W. Each pair is listed once."""
    steps: tuple[Step, ...] = ()
    """The first moves of the first game, if they were asked for."""

    def __repr__(self) -> str:
        return f"<IdentityResult {counted(self.games, 'game')}, seed {self.seed}, holds={self.holds}>"

    @property
    def caveat(self) -> str:
        return CAVEAT if self.holds else ""

    @property
    def snapshots(self) -> int:
        """The positions checked: each game's first board, and the board after each move."""
        return self.games + self.moves

    def sentences(self) -> list[str]:
        if fault := self.mismatch:
            return [
                f"The identity fails in game {fault.index:,} after move {fault.move:,}: the board {fault.board} with "
                f"the score {fault.score:,} implies {fault.implied_fours:g} spawned 4s, but there were {fault.fours:,}."
            ]
        return [
            f"The identity holds at all {counted(self.snapshots, 'snapshot')}. The number of 4s that the board and the "
            f"sum of the merges imply was always whole, never negative, and equal to the count: {self.fours:,} in all."
        ]

    @property
    def holds(self) -> bool:
        return self.mismatch is None

    def as_json(self) -> dict[str, Any]:
        counts = {"games": self.games, "moves": self.moves, "snapshots": self.snapshots, "fours": self.fours}
        mismatch = self.mismatch and asdict(self.mismatch)
        steps = {"steps": [step.as_json() for step in self.steps]} if self.steps else {}
        words = {"reasons": self.sentences(), "caveat": self.caveat}
        return {"holds": self.holds, **counts, "mismatch": mismatch, "seed": str(self.seed), **steps, **words}


def identity_experiment(
    games: int = 100,
    seed: int | None = None,
    *,
    size: int | Size = 4,
    policy: str = "random",
    max_moves: int | None = None,
    progress: Callable[[int], None] = lambda games: None,
    steps: int | None = None,
) -> IdentityResult:
    """The score comes from the merges and the true count from the spawns, so neither leans on the identity."""
    games, seed, size = whole_number(games, "games", 1, MAX_INDEX + 1), chosen_seed(seed), playable_size(size)
    if policy not in POLICIES:
        raise InputError("policy", f"{quoted(policy)} is not one", f"Use {', '.join(POLICIES)}")
    if max_moves is not None:
        whole_number(max_moves, "max moves")
    walk: tuple[Step, ...] = ()
    if steps is not None:
        steps = whole_number(steps, "steps", 0, MAX_STEPS)
        walk = first_steps(Record.from_game(play(Game(size, seed), policy, steps)), steps)
    moves, fours, endings = 0, 0, set()
    for index in range(games):
        game = Game(size, seed, index)
        mismatch = _first_mismatch(game, policy, max_moves)
        moves, fours = moves + game.moves, fours + game.fours
        endings.add((game.fours, Terms.of(game.board.tiles).score(fours=0) - game.score))
        if mismatch:
            break
        progress(1)
    return IdentityResult(seed, index + 1, moves, fours, mismatch, tuple(sorted(endings)), walk)


def _first_mismatch(game: Game, policy: str, max_moves: int | None) -> Mismatch | None:
    merged = 0
    while (implied := Terms.of(game.board.tiles).fours(merged)) == game.fours and merged == game.score:
        if game.over or game.moves == max_moves:
            return None
        merged += game.move(choose(game, policy)).gain
    return Mismatch(game.index, game.moves, str(game.board), game.score, float(implied), game.fours)
