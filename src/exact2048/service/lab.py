"""The Lab's experiments, from the text that a user types."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TYPE_CHECKING

from exact2048 import lab
from exact2048.errors import InputError
from exact2048.records import Document
from exact2048.rules import Direction
from exact2048.rules.limits import MAX_SEED, whole_number
from exact2048.rules.notation import parse_count, parse_number, parse_size

if TYPE_CHECKING:
    from exact2048.lab.snapshots import SnapshotsResult

Progress = Callable[[str, int | None], AbstractContextManager[Callable[[int], None]]]
"""Takes a label and the work in all, and yields a function to call with each amount done."""


def _quietly(label: str, total: int | None) -> AbstractContextManager[Callable[[int], None]]:
    return nullcontext(lambda amount: None)


def read_count(text: str, place: str, least: int = 0, most: int | None = None) -> int:
    with _advising("Write a whole number, as in 500, 10,000 or 1e6"):
        count = parse_count(text, place)
    return whole_number(count, place, least, most)


def read_seed(text: str) -> int | None:
    """None, for a fresh seed, if the text is blank."""
    with _advising(f"Write a whole number from 0 to {MAX_SEED:,}, or leave it empty for a fresh seed"):
        return whole_number(parse_number(text, "seed"), "seed", 0, MAX_SEED) if text.strip() else None


def measure_spawns(count: int, seed: int | None, progress: Progress = _quietly) -> lab.SpawnResult:
    """How often is a new tile a 4, and where does it land?"""
    with progress("Spawns", count) as advance:
        return lab.spawn_experiment(count, seed, advance)


def measure_openings(count: int, seed: int | None, progress: Progress = _quietly) -> lab.OpeningResult:
    """How often does a game open with a 4?"""
    with progress("Openings", count) as advance:
        return lab.opening_experiment(count, seed, advance)


def swipe_line(row: str, direction: str = "left") -> lab.MergeResult:
    """What does the merge guard change in this row or column?"""
    towards = Direction(direction)  # type: ignore[arg-type]
    with _advising("Give one row of 2 to 16 cells, with 0 for an empty cell, as in 2 2 4 0", place="row"):
        return lab.merge_experiment(row, towards)


def check_played_games(
    games: int,
    seed: int | None,
    *,
    size: str = "4x4",
    policy: str = "random",
    max_moves: int | None = None,
    steps: int | None = None,
    progress: Progress = _quietly,
) -> lab.IdentityResult:
    """Does the score identity hold after every move of some games that are played now?"""
    sides = parse_size(size)
    with progress("Games", games) as advance:
        return lab.identity_experiment(
            games, seed, size=sides, policy=policy, max_moves=max_moves, progress=advance, steps=steps
        )


def check_files(
    files: Iterable[tuple[str, list[Document]]], *, steps: int | None = None, progress: Progress = _quietly
) -> "SnapshotsResult":
    """Does the score identity hold at every snapshot of these replays, and can these tables' rows be one game's?"""
    from exact2048.lab.snapshots import verify_documents

    with progress("Snapshots", None) as advance:
        return verify_documents(files, steps=steps, progress=advance)


@contextmanager
def _advising(remedy: str, place: str | None = None) -> Iterator[None]:
    """The readers' own advice is about boards and scores, which the Lab does not ask for."""
    try:
        yield
    except InputError as error:
        cell = error.place.partition(", ")[2]
        raise InputError(
            ", ".join(filter(None, [place, cell])) if place else error.place, error.cause, remedy
        ) from None
