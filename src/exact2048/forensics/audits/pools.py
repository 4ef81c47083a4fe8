"""Each player's games, tested together."""

import hashlib
import os
import shlex
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any, NamedTuple

from exact2048.errors import InputError
from exact2048.forensics.audits.paths import InputFile
from exact2048.forensics.audits.players import BY_FOLDER, Players, shared_folders
from exact2048.forensics.audits.results import Audit, post
from exact2048.forensics.fairness.duplicates import Match
from exact2048.forensics.fairness.pooling import POOL_CAVEAT, Entry, PoolResult, pool
from exact2048.forensics.fairness.risks import RiskySpawn, risks_table, risky_spawns
from exact2048.forensics.verdict import DEFAULT_ALPHA, Verdict, badge, facts, significant
from exact2048.records import ReadOptions, Record
from exact2048.show import Badge, Block, Code, Note, Points, Section, Text
from exact2048.text import counted, quoted

_MOST_COLUMNS_NAMED = 10
_MOST_RISKS = 5000
"""How many risky spawns of one pool are listed."""


class PooledFile(NamedTuple):
    """What lets anybody check a pool's finding."""

    file: str
    sha256: str
    risks: tuple[RiskySpawn, ...]


@dataclass(frozen=True, slots=True)
class PlayerPool:
    player: str | None
    """The name or the folder. None if all games are pooled. This is users' text."""
    result: PoolResult
    alpha: float
    files: tuple[str, ...]
    checked: tuple[PooledFile, ...]
    """Empty where no test finds anything."""

    @property
    def title(self) -> str:
        return "All games together" if self.player is None else f"The games of {self.player} together"

    @property
    def looks_lucky(self) -> bool:
        """Whether the pool passes only because the player may have had enough attempts."""
        return self.stands_out and self.result.verdict is Verdict.CONSISTENT

    @property
    def stands_out(self) -> bool:
        return self.result.most_attempts is not None

    @property
    def badge(self) -> Badge:
        if self.looks_lucky:
            return Badge("consistent, but looks lucky", "doubt")
        return badge(self.result.verdict, self.result.untested)

    def body(self) -> Iterator[Block]:
        yield Points(self.result.reasons)
        if self.checked:
            yield Section("Check this finding yourself", list(self._checks()), folded=True)

    def as_post(self) -> str:
        return post(self.title, self.badge.text, self.result.reasons, POOL_CAVEAT)

    def as_json(self) -> dict[str, Any]:
        return {
            **facts(self.result, *PoolResult._fields),
            **facts(self, "player", "looks_lucky", "files"),
            "sha256": {one.file: one.sha256 for one in self.checked},
        }

    def _checks(self) -> Iterator[Block]:
        shared = len(shared_folders([one.file for one in self.checked]))
        names = ["/".join(PurePath(os.path.normpath(one.file)).parts[shared:]) for one in self.checked]
        options = ["--pool", *(["--attempts", str(self.result.attempts)] if self.result.attempts else [])]
        options += [] if self.alpha == DEFAULT_ALPHA else ["--alpha", f"{self.alpha:g}"]
        yield Text("In the folder of these files, this command gives the same finding:")
        paths = [f"./{name}" if name.startswith("-") else name for name in names]
        yield Code(shlex.join(["exact2048", "audit", *paths, *options]))
        yield Text("These are the files' SHA-256 hashes, which change if a single byte does:")
        yield Code("\n".join(f"{one.sha256}  {name}" for name, one in zip(names, self.checked, strict=True)))
        yield Text("A spawn is risky if it could have ended the game, at once or for certain a move later.")
        room = _MOST_RISKS
        for name, (_, _, risks) in zip(names, self.checked, strict=True):
            lost, expected = sum(risk.lost for risk in risks), sum(risk.chance for risk in risks)
            title = f"{name}: {counted(len(risks), 'risky spawn')}, {lost:,} lost, where chance gives {expected:,.1f}"
            listed = risks_table(risks) if len(risks) <= room else Note("Pool fewer games to have these listed.")
            yield Section(title, [listed if risks else Note("There were none.")], folded=True)
            room -= len(risks)


class Pools:
    """A pool for each player, as `Players` finds them `by`, or with None one pool of all games."""

    def __init__(self, alpha: float, by: str | None) -> None:
        self._alpha, self._by, self._players = alpha, by, Players(by or "")
        self._games: dict[str, tuple[str, Entry]] = {}
        """By its name, each game with its file."""

    def add(self, result: Audit, match: Match | None) -> None:
        if result.origin.hidden:
            return
        if result.row is not None and self._by is not None:
            self._players.add_row(result)
        if result.recorded_moves is not None:
            name = result.named_file or result.place
            self._games.setdefault(name, (result.named_file or result.file, Entry(name, result.fingerprint, match)))

    def results(
        self, attempts: int | None, given: Sequence[InputFile], options: ReadOptions
    ) -> tuple[list[PlayerPool], list[str], InputError | None]:
        """The pools, those that stand out first; notes on them; and why one was refused, if one was."""
        files = dict.fromkeys(file for file, _ in self._games.values())
        owners: Mapping[str, Sequence[str | None]]
        owners = {file: [None] for file in files} if self._by is None else self._players.of(files)
        pools: dict[str | None, list[tuple[str, Entry]]] = {None: []} if self._by is None else {}
        for file, entry in self._games.values():
            for owner in owners[file]:
                pools.setdefault(owner, []).append((file, entry))
        found, problem, by_name = [], None if pools else self._no_pool(), {file.name: file for file in given}
        for player, games in pools.items():
            try:
                result = pool([entry for _, entry in games], attempts, self._alpha)
            except InputError as error:
                whose = "" if player is None else f", for {quoted(player, 200)}"
                problem = problem or InputError(error.place + whose, error.cause, error.remedy)
                continue
            its_files = tuple(dict.fromkeys(file for file, _ in games))
            to_check = [by_name.get(name) or InputFile(name) for name in its_files] if result.most_attempts else []
            found.append(PlayerPool(player, result, self._alpha, its_files, tuple(_read_again(to_check, options))))
        found.sort(key=lambda one: (one.result.verdict is Verdict.CONSISTENT, not one.stands_out))
        notes = []
        if found and (unowned := sum(not owners[file] for file, _ in self._games.values())):
            notes.append(f"Left out of every pool, because nothing shows the player: {counted(unowned, 'replay')}.")
        if len(found) > 1 and attempts:
            chance = significant(len(found) * self._alpha)
            notes.append(f"Of {len(found):,} pools, chance alone would make up to {chance:,g} unlikely.")
        return found, notes, problem

    def _no_pool(self) -> InputError:
        if not self._games:
            return InputError("pool", "there is no replay to pool", "Give replays, or a table whose rows name them")
        columns = "".join(f", or by {quoted(name)}" for name in list(self._players.columns)[:_MOST_COLUMNS_NAMED])
        cause = f"no column {quoted(str(self._by))} says whose any of the replays is"
        return InputError("pool", cause, f"Pool all the games as one player's, or by {BY_FOLDER}{columns}")


def _read_again(files: Sequence[InputFile], options: ReadOptions) -> Iterator[PooledFile]:
    """Few pools need this, so no audit keeps it for every game."""
    for file in map(InputFile.loaded, files):
        risks: list[RiskySpawn] = []
        with suppress(InputError):
            for document in file.read(options):
                risks += risky_spawns(document.content) if isinstance(document.content, Record) else []
        if file.data is not None:
            yield PooledFile(file.name, hashlib.sha256(file.data).hexdigest(), tuple(risks))
