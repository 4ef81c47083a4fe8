from .identity import IdentityResult, identity_experiment
from .merge import MergeResult, merge_experiment
from .snapshots import SnapshotsResult, verify_documents, verify_identity
from .spawns import OpeningResult, SpawnResult, opening_experiment, spawn_experiment

__all__ = [
    "IdentityResult",
    "MergeResult",
    "OpeningResult",
    "SnapshotsResult",
    "SpawnResult",
    "identity_experiment",
    "merge_experiment",
    "opening_experiment",
    "spawn_experiment",
    "verify_documents",
    "verify_identity",
]
