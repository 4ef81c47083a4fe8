"""Luck or skill: hints, reviews, a program that plays, and small boards and formations solved exactly."""

from exact2048.players.analysis.endings import Ending
from exact2048.players.analysis.marks import JudgedMove, Mark
from exact2048.players.analysis.reviews import Review, review
from exact2048.players.analysis.stretches import Stretch
from exact2048.players.effort import Effort
from exact2048.players.formations.solving import FormationSolution, solve_formation
from exact2048.players.hints import Hint, hint
from exact2048.players.playing import Played, play
from exact2048.players.solving import Solution, solve

__all__ = [
    "Effort",
    "Ending",
    "FormationSolution",
    "Hint",
    "JudgedMove",
    "Mark",
    "Played",
    "Review",
    "Solution",
    "Stretch",
    "hint",
    "play",
    "review",
    "solve",
    "solve_formation",
]
