from .batch import Batch, Step
from .difference import Difference
from .exact import ExactMean, exact_mean
from .lookahead import Afterstates, Outcomes, afterstates, spawn_outcomes
from .result import Simulation
from .running import simulate
from .summary import Summary
from .trajectories import save_trajectories

__all__ = [
    "Afterstates",
    "Batch",
    "Difference",
    "ExactMean",
    "Outcomes",
    "Simulation",
    "Step",
    "Summary",
    "afterstates",
    "exact_mean",
    "save_trajectories",
    "simulate",
    "spawn_outcomes",
]
