"""Starts a fork under Node.js, to be played or to have its lines found."""

import json
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from exact2048.conformance.protocol import BadReply, Subject
from exact2048.conformance.report import Site
from exact2048.conformance.subjects.process import Process
from exact2048.errors import InputError
from exact2048.text import printable

GENERATORS = {
    "browser": "New tiles are drawn with Math.random, which the fork does not seed.",
    "crypto": "New tiles are drawn with crypto.getRandomValues, not with Math.random.",
    "fixed seed": "The fork seeds its own generator, with the same seed every time that the page loads.",
    "changing seed": "The fork seeds its own generator, with another seed each time that the page loads.",
}


@dataclass(frozen=True, slots=True)
class CodeLine:
    """A line of a fork, and the `role` that an experiment showed it to have."""

    file: str
    line: int
    code: str
    role: str
    column: int | None = None
    """Where `code` starts, if it is only a part of a very long line."""
    is_choice: bool = False
    """For the spawn cell, whether this line makes the choice, and does not just pass it on."""
    ran: bool = True
    """False if it ran only when its conditions were forced."""

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}" + (f":{self.column}" if self.column else "")


@dataclass(frozen=True, slots=True)
class Located:
    """The lines that decide one behaviour, and why any could not be found."""

    lines: tuple[CodeLine, ...]
    doubts: tuple[str, ...]
    files: tuple[str, ...] = ()
    """Every script that the fork loads."""
    choices: tuple[int, ...] = ()
    """For the spawn value, the runner's numbers for the expressions that choose it."""
    generator: str | None = None
    """For randomness, a key of GENERATORS."""


class Fork:
    def __init__(self, folder: Path, seed: int, timeout: float) -> None:
        if folder.name == "index.html" and folder.is_file():
            folder = folder.parent
        if not folder.is_dir():
            raise InputError(str(folder), "is not a folder", "Give the fork's folder, the one that holds index.html")
        node = shutil.which("node") or shutil.which("nodejs")
        if node is None:
            raise InputError("--fork", "Node.js was not found", "Install it from nodejs.org, and put node on the PATH")
        self.folder, self.name, self.seed, self._node, self._timeout = (
            folder,
            printable(str(folder)),
            seed,
            node,
            timeout,
        )

    @contextmanager
    def subject(self, force: dict[str, Any] | None = None) -> Iterator[Subject]:
        """The game, to be played. With `force`, the expressions with those `ids` all give that `value`."""
        with self._process(force) as process:
            yield Subject(self.name, process.answer, process.stop)

    def locate(self, behaviours: Iterable[str]) -> Iterator[tuple[str, Located]]:
        with self._process(None) as process:
            for behaviour in behaviours:
                try:
                    reply = process.answer({"op": "lines", "behaviour": behaviour})
                except BadReply as problem:
                    process.stop()
                    reply = {"error": problem.cause}
                if "error" in reply:
                    yield behaviour, Located((), (f"The search for its lines failed: {reply['error']}.",))
                else:
                    lines = tuple(CodeLine(**line) for line in reply["lines"])
                    lists = {key: tuple(reply.get(key, ())) for key in ("doubts", "files", "choices")}
                    yield behaviour, Located(lines, generator=reply.get("generator"), **lists)

    def spawn_sites(self) -> tuple[tuple[Site, ...], list[str]]:
        """The lines that choose a new tile, and notes on how it is drawn and on what could not be found."""
        found = dict(self.locate(["Spawn value", "Spawn cell", "Randomness"]))
        sites, notes = [], []
        for aspect in ("value", "cell"):
            lines, doubts = found[f"Spawn {aspect}"].lines, found[f"Spawn {aspect}"].doubts
            sites += [Site(aspect, one.file, one.line, one.code) for one in lines if aspect == "value" or one.is_choice]
            unknown = "" if lines else f"Could not determine where a new tile's {aspect} is chosen. "
            notes += [unknown + doubt for doubt in doubts]
        if (generator := found["Randomness"].generator) not in (None, "browser"):
            notes.append(GENERATORS[str(generator)])
        return tuple(sites), notes

    def _process(self, force: dict[str, Any] | None) -> Process:
        job = {"folder": str(self.folder.resolve()), "seed": str(self.seed), "force": force}
        command = [
            self._node,
            "--expose-internals",
            str(Path(__file__).with_name("node") / "main.cjs"),
            json.dumps(job),
        ]
        return Process(command, timeout=self._timeout, startup=2 * self._timeout)
