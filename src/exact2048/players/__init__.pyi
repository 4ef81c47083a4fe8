from .analysis.endings import Ending
from .analysis.marks import JudgedMove, Mark
from .analysis.reviews import Review, review
from .analysis.stretches import Stretch
from .effort import Effort
from .hints import Hint, hint
from .player import Played, choose, play
from .tables.formations.solving import FormationSolution, solve_formation
from .tables.solving import Solution, solve
from .weighing import Estimates, estimate

__all__ = [
    "Effort",
    "Ending",
    "Estimates",
    "FormationSolution",
    "Hint",
    "JudgedMove",
    "Mark",
    "Played",
    "Review",
    "Solution",
    "Stretch",
    "choose",
    "estimate",
    "hint",
    "play",
    "review",
    "solve",
    "solve_formation",
]
