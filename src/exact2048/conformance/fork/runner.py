"""Starts a fork under Node.js, confined to its folder, to be played or to have its lines found."""

import shutil
import subprocess
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache, partial
from pathlib import Path
from typing import Any

import msgspec

from exact2048.conformance.protocol import Misbehaviour, Request, Subject
from exact2048.conformance.report import Site
from exact2048.conformance.subjects.process import Process
from exact2048.errors import InputError

GENERATORS = {
    "browser": "New tiles are drawn with Math.random, which the fork does not seed.",
    "crypto": "New tiles are drawn with crypto.getRandomValues, not with Math.random.",
    "fixed seed": "The fork seeds its own generator, with the same seed every time that the page loads.",
    "changing seed": "The fork seeds its own generator, with another seed each time that the page loads.",
}
SPAWN_BEHAVIOURS = ("Spawn value", "Spawn cell", "Randomness")
_TIMEOUTS = dict.fromkeys(["lines", "tally", "exact", "batch"], 12)
"""These requests take many moves each, and so may take this many timeouts."""

_SCRIPTS = Path(__file__).resolve().with_name("node")
_INSTALL = "Install Node.js 20 or later from nodejs.org, and put node on the PATH"


class CannotConfine(InputError):
    """This Node.js has no permission model, so the user must agree before it runs a fork."""


class _Node(msgspec.Struct):
    """What node/probe.cjs tells."""

    path: str
    version: str
    permission_flag: str | None
    parser: str | None


class CodeLine(msgspec.Struct, frozen=True):
    """A line of a fork, and the `role` that an experiment showed it to have."""

    file: str
    line: int
    code: str
    role: str
    column: int | None
    """Where `code` starts, if it is only a part of a very long line."""
    is_choice: bool = False
    """For the spawn cell, whether this line makes the choice, and does not just pass it on."""
    ran: bool = True
    """False if it ran only when its conditions were forced."""

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}" + (f":{self.column}" if self.column else "")


class Located(msgspec.Struct, frozen=True):
    """The lines that decide one behaviour, and why any could not be found."""

    lines: tuple[CodeLine, ...]
    doubts: tuple[str, ...]
    files: tuple[str, ...] = ()
    """Every script that the fork loads."""
    choices: tuple[int, ...] = ()
    """For the spawn value, the runner's numbers for the expressions that choose it."""
    generator: str | None = None
    """For randomness, a key of GENERATORS."""


class Fork(AbstractContextManager["Fork"]):
    """Leaving the `with` block ends its processes."""

    def __init__(self, folder: Path, seed: int, timeout: float, *, unconfined: bool = False) -> None:
        self.folder = folder.parent if folder.name == "index.html" and folder.is_file() else folder
        if not self.folder.is_dir():
            raise InputError(str(folder), "is not a folder", "Give the fork's folder, the one that holds index.html")
        node, home = _probe(shutil.which("node") or shutil.which("nodejs")), str(self.folder.resolve())
        # Without code made from strings, a script cannot turn one of our functions into a way to Node's `process`.
        flags = ["--no-warnings", "--disallow-code-generation-from-strings"]
        if node.permission_flag and "*" not in home:  # which Node would take for a wildcard
            flags += node.permission_flag, f"--allow-fs-read={_SCRIPTS}", f"--allow-fs-read={home}"
        elif not unconfined:
            cause, remedy = f"Node.js {node.version} is too old to confine the fork's code", _INSTALL
            if node.permission_flag:
                cause, remedy = "Node.js cannot confine code to a folder with a * in its path", "Rename the folder"
            cause += ", which could then read and change your files"
            raise CannotConfine(str(folder), cause, f"{remedy}, or add --unconfined if you trust the code")
        self._job = {"folder": home, "seed": str(seed), "timeout": timeout, "parser": node.parser}
        main = str(_SCRIPTS / "main.cjs")
        # The search loads the page anew for each experiment, so optimising its code would only cost time.
        start = partial(Process, timeout=timeout, startup=2 * timeout, with_environment=False)
        self._player, self._searcher = (start([node.path, *flags, *more, main]) for more in ([], ["--no-opt"]))
        self._background = ThreadPoolExecutor(1)

    def __exit__(self, *_: object) -> None:
        self._background.shutdown(wait=False, cancel_futures=True)  # a search under way ends with its process
        self._searcher.stop()
        self._player.stop()

    def subject(self, force: dict[str, Any] | None = None) -> Subject:
        """The game, to be played. With `force`, the expressions with those `ids` all give that `value`."""
        answer = partial(self._answer, self._player, force=force)
        return Subject(str(self.folder), answer, self._player.stop, partial(self._answer_all, force=force))

    def locate(self, behaviours: Iterable[str]) -> Iterator[Located]:
        """The search starts at once, and goes on while the game is played."""
        return self._background.map(self._locate, behaviours)

    def _locate(self, behaviour: str) -> Located:
        try:
            reply = self._answer(self._searcher, {"op": "lines", "behaviour": behaviour})
        except Misbehaviour as problem:
            self._searcher.stop()
            reply = {"error": problem.cause}
        if "error" in reply:
            return Located((), (f"The search for its lines failed: {reply['error']}.",))
        return msgspec.convert(reply, Located)

    def _answer(self, process: Process, request: Request, force: dict[str, Any] | None = None) -> Any:
        told = request | {"force": force, "job": None if process.run else self._job}
        return process.exchange(msgspec.json.encode(told) + b"\n", _TIMEOUTS.get(request["op"], 1))

    def _answer_all(self, requests: list[Request], force: dict[str, Any] | None) -> Iterator[Any]:
        line = self._answer(self._player, {"op": "batch", "requests": requests}, force)
        yield from line["replies"]
        while line.get("more"):
            line = self._player.exchange(b"", _TIMEOUTS["batch"])
            yield from line["replies"]


def spawn_sites(value: Located, cell: Located, randomness: Located) -> tuple[tuple[Site, ...], list[str]]:
    """The lines that choose a new tile, and notes on how it is drawn and on what could not be found."""
    sites, notes = [], []
    for aspect, found in ("value", value), ("cell", cell):
        sites += [Site(aspect, one.file, one.line, one.code) for one in found.lines if found is value or one.is_choice]
        unknown = "" if found.lines else f"Could not determine where a new tile's {aspect} is chosen. "
        notes += [unknown + doubt for doubt in found.doubts]
    if randomness.generator and randomness.generator != "browser":
        notes.append(GENERATORS[randomness.generator])
    return tuple(sites), notes


@cache
def _probe(program: str | None) -> _Node:
    if program is None:
        raise InputError("--fork", "Node.js was not found", _INSTALL)
    try:
        done = subprocess.run([program, _SCRIPTS / "probe.cjs"], capture_output=True, timeout=120, check=True)
        return msgspec.json.decode(done.stdout, type=_Node)
    except (OSError, subprocess.SubprocessError, msgspec.DecodeError):
        raise InputError(program, "it does not run as Node.js does", _INSTALL) from None
