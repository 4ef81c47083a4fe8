"""Play games, add up their merges, and hold the sum against the score identity after every move."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from exact2048.errors import InputError
from exact2048.lab.steps import MAX_STEPS, IdentityCheck, WorkedMove, first_steps
from exact2048.progress import Progress, begin, quiet
from exact2048.records import Record
from exact2048.rules import Game
from exact2048.rules.identity import FOUR_COST, Terms
from exact2048.rules.limits import MAX_INDEX, Size, playable_size, whole_number
from exact2048.rules.policies import POLICIES, choose, play
from exact2048.rules.seeds import chosen_seed
from exact2048.show import Axis, Badge, Block, Caveat, Chart, Heading, Note, Series, Text
from exact2048.text import counted, quoted


@dataclass(frozen=True, slots=True)
class Mismatch:
    index: int
    move: int
    board: str
    score: int
    implied_fours: float
    fours: int


@dataclass(frozen=True, repr=False)
class IdentityResult(IdentityCheck):
    seed: int
    games: int
    moves: int
    fours: int
    mismatch: Mismatch | None
    """The first position at which the identity failed. The experiment stops there."""
    costs: tuple[tuple[int, int], ...]
    """A number of 4s spawned, and by how much the score then fell short of T - W. Each pair is listed once."""

    def __repr__(self) -> str:
        return f"<IdentityResult {counted(self.games, 'game')}, seed {self.seed}, holds={self.holds}>"

    @property
    def snapshots(self) -> int:
        """The positions checked: each game's first board, and the board after each move."""
        return self.games + self.moves

    @property
    def holds(self) -> bool:
        return self.mismatch is None

    def blocks(self) -> Iterator[Block]:
        if fault := self.mismatch:
            yield Heading(
                f"The identity fails in game {fault.index:,} after move {fault.move:,}", Badge("Failed", "bad")
            )
            yield Text(
                f"The board {fault.board} with the score {fault.score:,} implies {fault.implied_fours:g} spawned 4s, "
                f"but there were {fault.fours:,}."
            )
        else:
            yield Heading(f"The identity holds at all {counted(self.snapshots, 'snapshot')}", Badge("Verified", "good"))
            yield Text(
                f"After every move of {counted(self.games, 'game')}, the board and the sum of the merges gave exactly "
                f"the number of 4s that had spawned: {self.fours:,} in all."
            )
        yield from self._steps_blocks()
        line = [(fours, FOUR_COST * fours) for fours, _ in (self.costs[0], self.costs[-1])]
        series = [
            Series("line", line, f"{FOUR_COST} points for each 4", "accent"),
            Series("dots", self.costs, "Snapshots"),
        ]
        yield Chart(
            f"What 4s cost in {counted(self.games, 'game')}", Axis("4s spawned"), Axis("Points short of T - W"), series
        )
        yield Caveat("This checks our scoring. It does not show that a score which fits its board was earned.")
        yield Note(f"Seed {self.seed}")

    def as_json(self) -> dict[str, Any]:
        counts = {"games": self.games, "moves": self.moves, "snapshots": self.snapshots, "fours": self.fours}
        mismatch = self.mismatch and asdict(self.mismatch)
        return {"holds": self.holds, **counts, "mismatch": mismatch, "seed": str(self.seed), **self._steps_json()}


def identity_experiment(
    games: int = 100,
    seed: int | None = None,
    *,
    size: int | Size = 4,
    policy: str = "random",
    max_moves: int | None = None,
    progress: Progress = quiet,
    steps: int | None = None,
) -> IdentityResult:
    """The score comes from the merges and the true count from the spawns, so neither leans on the identity."""
    games, seed, size = whole_number(games, "games", 1, MAX_INDEX + 1), chosen_seed(seed), playable_size(size)
    if policy not in POLICIES:
        raise InputError("policy", f"{quoted(policy)} is not one", f"Use {', '.join(POLICIES)}")
    if max_moves is not None:
        whole_number(max_moves, "max moves")
    walk: tuple[WorkedMove, ...] = ()
    if steps is not None:
        steps = whole_number(steps, "steps", 0, MAX_STEPS)
        walk = first_steps(Record.from_game(play(Game(size, seed), policy, steps)), steps)
    moves, fours = 0, 0
    costs: set[tuple[int, int]] = set()
    begin(progress, "Games", games)
    for index in range(games):
        game = Game(size, seed, index)
        mismatch = _first_mismatch(game, policy, max_moves, costs)
        moves, fours = moves + game.moves, fours + game.fours
        if mismatch:
            break
        progress(1)
    return IdentityResult(seed, index + 1, moves, fours, mismatch, tuple(sorted(costs)), steps=walk)


def _first_mismatch(game: Game, policy: str, max_moves: int | None, costs: set[tuple[int, int]]) -> Mismatch | None:
    """Play the game out, and add each snapshot's pair to `costs`."""
    merged = 0
    while True:
        cost = Terms.of(game.board.tiles).score(fours=0) - merged
        costs.add((game.fours, cost))
        if cost != FOUR_COST * game.fours or merged != game.score:
            return Mismatch(game.index, game.moves, str(game.board), game.score, cost / FOUR_COST, game.fours)
        if game.over or game.moves == max_moves:
            return None
        merged += game.move(choose(game, policy)).gain
