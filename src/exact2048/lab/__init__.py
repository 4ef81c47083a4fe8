"""Experiments that show the rule at work. They run the code that games run."""

import os
from typing import TYPE_CHECKING

from exact2048.lab.identity import IdentityResult, identity_experiment
from exact2048.lab.merge import MergeResult, merge_experiment
from exact2048.lab.spawns import OpeningResult, SpawnResult, opening_experiment, spawn_experiment

if TYPE_CHECKING:
    from exact2048.lab.snapshots import SnapshotsResult

__all__ = [
    "IdentityResult",
    "MergeResult",
    "OpeningResult",
    "SpawnResult",
    "identity_experiment",
    "merge_experiment",
    "opening_experiment",
    "spawn_experiment",
    "verify_identity",
]


def verify_identity(*paths: str | os.PathLike[str], steps: int | None = None) -> "SnapshotsResult":
    """Check the identity at every snapshot of some replays, or check tables of boards and scores from one game each."""
    from exact2048.lab.snapshots import verify_documents  # with NumPy, which the other experiments load only if needed
    from exact2048.records import read_all

    return verify_documents(((os.fspath(path), read_all(path)) for path in paths), steps=steps)
