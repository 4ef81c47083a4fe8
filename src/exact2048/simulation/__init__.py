"""Many games at once: whole games under a policy, batches that the caller steps, and look-ahead over arrays."""

from exact2048.simulation.batch import Batch, Step
from exact2048.simulation.difference import Difference
from exact2048.simulation.exact import ExactMean, exact_mean
from exact2048.simulation.lookahead import Afterstates, Outcomes, afterstates, spawn_outcomes
from exact2048.simulation.running import Simulation, simulate
from exact2048.simulation.summary import Summary
from exact2048.simulation.trajectories import save_trajectories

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
