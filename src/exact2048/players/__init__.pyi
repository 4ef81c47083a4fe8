from .analysis.endings import Ending
from .analysis.marks import JudgedMove, Mark
from .analysis.reviews import Review, review
from .analysis.stretches import Stretch
from .effort import Effort
from .hints import Hint, hint
from .playing import Played, play
from .tables.formations.solving import FormationSolution, solve_formation
from .tables.solving import Solution, solve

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
