"""How good is a policy? Many games, and on a small board the exact answer too. This question needs Numba."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from exact2048.text import counted, printable

if TYPE_CHECKING:
    from exact2048.simulation import ExactMean, Simulation

Stage = Callable[[str, int | None], AbstractContextManager[Callable[[int], None]]]
"""Opens a display of progress, given its label and the total amount of work if that is known."""


@dataclass(frozen=True, slots=True)
class Evaluation:
    simulation: "Simulation"
    exact: tuple["ExactMean", ...] = ()
    """If asked for: that of the policy, then that of the one that it played against."""

    def as_json(self) -> dict[str, Any]:
        found = self.simulation.as_json()
        if self.exact:
            found["exact"] = self.exact[0].as_json()
        if len(self.exact) > 1:
            found["against"]["exact"] = self.exact[1].as_json()
            found["exact"]["difference"] = self.exact[0].mean_score - self.exact[1].mean_score
        return found

    @property
    def heading(self) -> str:
        run = self.simulation
        games, size = counted(run.summary.games, "game"), "{}x{}".format(*run.size)
        return f"{games} on {size}, policy {printable(run.policy)}, seed {run.seed}"

    @property
    def setting_sentences(self) -> list[str]:
        run, found = self.simulation, []
        if run.start:
            found.append(f"Every game starts from {run.start}. Scores and moves count from there.")
        if run.target and run.start and run.start.tiles[0] >= run.target:
            found.append(f"That board already holds a tile of {run.target:,} or more, so no game makes a move.")
        elif run.target:
            found.append(f"A game stops as soon as it reaches {run.target:,}, so its score counts only up to there.")
        return found

    @property
    def target_sentence(self) -> str | None:
        run = self.simulation
        if run.target is None:
            return None
        chance = run.summary.reaching(run.target)
        interval = " to ".join(map(percent, chance.reached_interval))
        return f"The chance of reaching {run.target:,} is {percent(chance.reached)} (95% interval {interval})."

    @property
    def difference_sentences(self) -> list[str]:
        run, difference = self.simulation, self.simulation.difference
        if difference is None:
            return []
        lead, interval = difference.mean_score, difference.mean_score_interval
        amount = f"{abs(lead):,.1f} points a game {'more' if lead > 0 else 'less'} than" if lead else "as much as"
        found = [f"On the same seeds, {run.policy} scores {amount} {difference.policy}."]
        if interval:
            found.append("The 95% interval of the difference is {:+,.1f} to {:+,.1f}.".format(*interval))
        if not interval or interval[0] <= 0 <= interval[1]:
            found.append("These games do not show that either one is better.")
        ties = run.summary.games - difference.wins - difference.losses
        games = counted(difference.wins, "game")
        return [*found, f"It scores more in {games}, less in {difference.losses:,} and the same in {ties:,}."]

    @property
    def exact_sentences(self) -> list[str]:
        found = []
        for exact in self.exact:
            share = f", or {exact.shortfall / exact.perfect_score:.2%}," if exact.perfect_score else ""
            found.append(
                f"With no sampling, whole games of {exact.policy} average exactly {exact.mean_score:,.6f} points. "
                f"That is {exact.shortfall:,.6f} points{share} short of perfect play, "
                f"which averages {exact.perfect_score:,.6f}."
            )
            if target := self.simulation.target:
                chance = max((chance for tile, chance in exact.tile_chances.items() if tile >= target), default=0)
                found[-1] += f" Its exact chance of reaching {target:,} is {100 * chance:.6g}%."
        return found

    @property
    def cautions(self) -> list[str]:
        run = self.simulation
        cut_short = run.summary.cut_short + (run.difference.summary.cut_short if run.difference else 0)
        more = "score more, and might reach the target more often" if run.target else "score more"
        limited = [f"{counted(cut_short, 'game')} met the limit on moves, so whole games would {more}."] * bool(
            cut_short
        )
        return [*limited, "These figures describe this policy under the original's rule, not how people play."]


def evaluate(
    games: int,
    seed: int | None = None,
    *,
    policy: str = "random",
    against: str | None = None,
    size: tuple[int, int] | None = None,
    board: str | None = None,
    exact: bool = False,
    stage: Stage = lambda label, total: nullcontext(lambda amount: None),
    **settings: Any,
) -> Evaluation:
    """Simulate, with the other `settings` of `simulate`, and keep only the summary. `exact` adds the exact means."""
    from exact2048.simulation import exact_mean, simulate
    from exact2048.simulation.exact import check_exact
    from exact2048.simulation.policies import checked_policy
    from exact2048.simulation.positions import start_boards

    policies: list[Any] = [checked_policy(policy), *([] if against is None else [checked_policy(against, "against")])]
    if exact:
        starts = start_boards(board, None, size, "exponents")
        for one in policies:
            check_exact(one, (size or (4, 4)) if starts is None else starts.shape[1:])
    with stage("Games", games * len(policies)) as advance:
        sides = dict(zip(("policy", "against"), policies, strict=False))
        run = simulate(games, seed, size=size, board=board, keep=False, progress=advance, **sides, **settings)
    if not exact:
        return Evaluation(run)

    from exact2048.players import solving

    with stage("Solving layers", solving.steps(run.size)) as advance:
        solving.solve(run.size, progress=advance)
    with stage("Positions", None) as advance:
        return Evaluation(run, tuple(exact_mean(one, run.size, board=board, progress=advance) for one in policies))


def percent(share: float) -> str:
    """With enough digits to tell a rare event from none, and a near certainty from a sure one.

    >>> percent(0.5), percent(0.999984), percent(1.0)
    ('50.00%', '99.9984%', '100%')
    """
    digits = next((n for n in range(2, 9) if min(share, 1 - share) * 100 * 10**n >= 10), 8 if 0 < share < 1 else 0)
    return f"{share:.{digits}%}"
