from .analysis.endings import Ending
from .analysis.marks import Mark
from .analysis.reviewing import review
from .analysis.reviews import Review, Stretch
from .analysis.trends import Trend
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
    "Mark",
    "Played",
    "Review",
    "Solution",
    "Stretch",
    "Trend",
    "choose",
    "estimate",
    "hint",
    "play",
    "review",
    "solve",
    "solve_formation",
]
