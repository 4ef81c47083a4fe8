"""What `simulate` found."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from exact2048.rules import Board
from exact2048.rules.limits import Size
from exact2048.show import Block, Caveat, Heading, Section, Shown, Table, Text, Tiles
from exact2048.simulation.difference import Difference
from exact2048.simulation.estimates import Estimate
from exact2048.simulation.exact import ExactMean
from exact2048.simulation.games import Games
from exact2048.simulation.summary import Summary
from exact2048.text import counted


@dataclass(frozen=True, eq=False)
class Simulation(Games, Shown):
    """The games, if they were kept, and their summary. From a position, scores, moves and 4s count from there."""

    seed: int
    size: Size
    policy: str
    summary: Summary
    seconds: float
    """The time spent playing and writing, without compiling."""
    new_moves: int
    """The moves made in that time: fewer than the summary's after a resume, and more with a second policy."""
    start: Board | None
    """The position from which the games started, if one was given for all."""
    target: int | None
    difference: Difference | None
    """With `against`: this policy's results less the other's."""
    exact: tuple[ExactMean, ...]
    """With `exact`: that of the policy, then that of the one that it played against."""

    def __repr__(self) -> str:
        return "<Simulation on {}x{}, policy {}, seed {}: {}>".format(*self.size, self.policy, self.seed, self.summary)

    @property
    def reached(self) -> float | None:
        """The share of games that made the target, if there is one."""
        return self.summary.target_chance.value if self.target else None

    @property
    def reached_interval(self) -> tuple[float, float] | None:
        """The 95% interval of that share."""
        return self.summary.target_chance.interval if self.target else None

    def as_json(self) -> dict[str, Any]:
        found: dict[str, Any] = {"seed": str(self.seed), "size": "{}x{}".format(*self.size), "policy": self.policy}
        found |= self.summary.as_json() | {"seconds": self.seconds}
        found |= {"start": str(self.start)} if self.start else {}
        found |= {"target": self.target} if self.target else {}
        found |= self.difference.as_json() if self.difference else {}
        for side, exact in zip((found, found.get("against", {})), self.exact, strict=False):
            side["exact"] = exact.as_json()
        if len(self.exact) > 1:
            found["exact"]["difference"] = self.exact[0].mean_score - self.exact[1].mean_score
        return found

    def blocks(self) -> Iterator[Block]:
        finding, estimate = self._finding()
        yield Heading(finding)
        games = "{} on {}x{}, with seed {}".format(counted(self.summary.games, "game"), *self.size, self.seed)
        of = " of the difference" if self.difference else ""
        interval = f" The 95% interval{of} is {estimate.range}." if estimate.interval else ""
        stop = f" A game stops when it makes a new {self.target:,}." if self.target else ""
        yield Text(f"That is from {games}.{interval}{stop}")
        if self.start:
            yield Tiles(self.start.rows, "Scores and moves count from this start.")
        if self.difference:
            yield from self._comparison(self.difference)
        details = list(self.summary.details())
        if self.target or self.difference:
            details = [Section(f"The games of {self.policy}", details, folded=True)]
        yield from details
        for exact in self.exact:
            yield Text(f"{exact.finding}. {exact.reason}")
        cut_short = self.summary.cut_short + (self.difference.summary.cut_short if self.difference else 0)
        if cut_short:
            more = ", and might make the target more often" if self.target else ""
            yield Text(f"{counted(cut_short, 'game')} met the limit on moves, so whole games would score more{more}.")
        yield Caveat("These figures describe a policy under the original's rule, not how people play.")

    def _finding(self) -> tuple[str, Estimate]:
        """About the target if there is one, and otherwise about the score."""
        policy, summary, difference = f"The policy {self.policy}", self.summary, self.difference
        if difference is None and self.target:
            chance = summary.target_chance
            return f"{policy} makes a new {self.target:,} in {chance.figure} of games", chance
        if difference is None:
            return f"{policy} averages {summary.score.figure} points", summary.score
        lead = difference.target_lead if self.target else difference.score_lead
        if lead.could_be_zero:
            return f"These games do not show whether {self.policy} or {difference.policy} is better", lead
        more = "more" if lead.value > 0 else "less"
        if self.target:
            return f"{policy} makes a new {self.target:,} {more} often than {difference.policy}", lead
        return f"{policy} averages {lead.figure[1:]} points {more} than {difference.policy}", lead

    def _comparison(self, difference: Difference) -> Iterator[Block]:
        sides = self.summary, difference.summary
        rows = {}
        if self.target:
            rows[f"Made {self.target:,}"] = [side.target_chance for side in sides], difference.target_lead
        rows["Mean score"] = [side.score for side in sides], difference.score_lead
        for tile, lead, interval in () if self.target else difference.top_tiles:
            shares = [side.reaching(tile).chance for side in sides]
            if min(share.value for share in shares) < 1:
                rows[f"Reached {tile:,}"] = shares, Estimate(lead, interval, "lead in share")
        yield Table(
            ["", self.policy, difference.policy, "Difference", "95% interval"],
            [[name, *(one.figure for one in both), lead.figure, lead.range] for name, (both, lead) in rows.items()],
            "<>>>",
        )
        wins, losses = difference.wins, difference.losses
        yield Text(
            f"On the same seeds, {self.policy} scores more in {counted(wins, 'game')}, less in {losses:,} "
            f"and the same in {self.summary.games - wins - losses:,}."
        )
