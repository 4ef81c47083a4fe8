"""What games show only side by side: duplicates, branches, and the evidence of one player's games together."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from exact2048.errors import InputError
from exact2048.forensics.audits.results import Audit, Branch, Kind, post
from exact2048.forensics.fairness.duplicates import Duplicates, Match
from exact2048.forensics.fairness.pooling import Pool, PoolResult
from exact2048.forensics.verdict import Verdict, labelled, significant
from exact2048.text import counted, quoted

BY_FOLDER = "folder"
_MOST_COLUMNS_NAMED = 10


class PlayerPool(NamedTuple):
    player: str | None
    """The folder, or the text in the column. None if all games are pooled. This is users' text."""
    result: PoolResult

    @property
    def title(self) -> str:
        return "All games together" if self.player is None else f"The games of {self.player} together"

    @property
    def outcome(self) -> str:
        return labelled(self.result.verdict, self.result.untested) + ", but looks lucky" * self.looks_lucky

    @property
    def looks_lucky(self) -> bool:
        """Whether the pool passes only because the player may have had enough attempts."""
        return self.result.most_attempts is not None and self.result.verdict is Verdict.CONSISTENT

    def rank(self) -> tuple[bool, bool]:
        """Sorts findings first."""
        return self.result.verdict is Verdict.CONSISTENT, not self.looks_lucky

    def as_post(self) -> str:
        heading = f"{self.title}: {self.outcome}, {counted(self.result.games, 'game')}"
        return post(heading, self.result.reasons, self.result.caveat)

    def as_json(self) -> dict[str, Any]:
        return {
            **self.result.as_json(),
            "player": self.player,
            "looks_lucky": self.looks_lucky,
            "caveat": self.result.caveat,
        }


class Pools:
    """A pool for each player. `by` is `BY_FOLDER`, the header of a column, or None for one pool of all games."""

    def __init__(self, alpha: float, by: str | None) -> None:
        self._alpha, self._by = alpha, by
        self._pools: dict[str | None, Pool] = {None: Pool(alpha)} if by is None else {}
        self._players: dict[str, list[str | None]] = {}
        """For each game, the pools that it is in. Its file and a row that names it are one game."""
        self._columns: dict[str, None] = {}

    def add(self, name: str, result: Audit, match: Match | None) -> None:
        players = self._players.setdefault(name, [])
        if len(self._columns) < _MOST_COLUMNS_NAMED:
            self._columns |= dict.fromkeys(result.notes)
        if (player := player_of(result, self._by)) != "" and player not in players:
            players.append(player)
            if player not in self._pools:
                self._pools[player] = Pool(self._alpha)
            self._pools[player].add(name, result.fingerprint, match)

    def results(self, attempts: int | None) -> Iterator[PlayerPool | InputError]:
        """Each pool, or why it is refused."""
        if not self._players and self._by is not None:
            yield InputError("pool", "there is no replay to pool", "Give replays, or a table whose rows name them")
        elif not self._pools:
            cause = f"no row that names a replay has anything in a column {quoted(str(self._by))}"
            columns = "".join(f", or by {quoted(column)}" for column in list(self._columns)[:_MOST_COLUMNS_NAMED])
            yield InputError("pool", cause, f"Pool by {BY_FOLDER}{columns}")
        for player, pool in self._pools.items():
            try:
                yield PlayerPool(player, pool.result(attempts))
            except InputError as error:
                whose = "" if player is None else f", for {quoted(player, 200)}"
                yield InputError(error.place + whose, error.cause, error.remedy)

    def sentences(self, judged: Sequence[PlayerPool]) -> list[str]:
        found = []
        if self._pools and (left := sum(not players for players in self._players.values())):
            found.append(f"Left out of every pool, because no row gives the player: {counted(left, 'replay')}.")
        if judged:
            outcomes = Counter(pool.outcome for pool in sorted(judged, key=PlayerPool.rank))
            counts = "; ".join(f"{count:,} {outcome}" for outcome, count in outcomes.items())
            found.append(f"{counted(len(judged), 'pool')} of games: {counts}.")
        if len(judged) > 1 and judged[0].result.attempts:
            chance = significant(len(judged) * self._alpha)
            found.append(f"Chance alone would make up to {chance:,g} of the pools unlikely, on average.")
        return found


def player_of(result: Audit, by: str | None) -> str | None:
    """Whose pool a result belongs in. Empty if it does not say, and None if there is one pool for all."""
    if by is None:
        return None
    if by == BY_FOLDER:
        return os.path.dirname(os.path.normpath(result.named_file or result.file)) or "."  # noqa: PTH120
    wanted = by.strip().casefold()
    return next((text.strip() for name, text in result.notes.items() if name.strip().casefold() == wanted), "")


def with_relations(results: Iterable[Audit], given: set[str], alpha: float, pools: Pools | None) -> Iterator[Audit]:
    """`results`, each marked if it repeats an earlier one. Every replay goes to `pools` on the way.

    A game can come twice, as a file that is `given` and in a row that names it. Only the file's result is then marked.
    """
    matches: dict[str, Match | None] = {}
    first_rows: dict[str, str] = {}
    with Duplicates(alpha, expected_games=len(given)) as index:
        for result in results:
            name = result.named_file or result.place
            if result.recorded_moves is not None:
                if name not in matches:
                    matches[name] = index.add(name, result.fingerprint) if result.fingerprint else None
                if pools:
                    pools.add(name, result, matches[name])
            if result.named_file and (first := first_rows.setdefault(name, result.place)) != result.place:
                yield _marked(result, f"This row names the same file as {first}.", duplicate_of=first)
            elif (match := matches.get(name)) and result.named_file not in given:
                if match.duplicate:
                    yield _marked(result, match.sentence, duplicate_of=match.other)
                else:
                    yield _marked(result, match.sentence, branch=Branch(match.other, match.shared_moves + 1))
            else:
                yield result


def _marked(result: Audit, sentence: str, *, duplicate_of: str | None = None, branch: Branch | None = None) -> Audit:
    return replace(result.adding(Kind.RELATION, sentence), duplicate_of=duplicate_of, branch=branch)
