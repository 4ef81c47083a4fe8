"""The search for a good move, and for the exact risk of losing: compiled where Numba is installed, or else plain."""

from exact2048.kernels.choice import can_compile
from exact2048.players.effort import Effort, Usual
from exact2048.players.search.arrays import ArraySearcher
from exact2048.players.search.plain import PlainSearcher
from exact2048.players.search.searcher import LEARNED_SIZE, Searcher, cells_of
from exact2048.rules.limits import Size

__all__ = ["Searcher", "cells_of", "searcher_for"]


def searcher_for(size: Size, effort: Effort | Usual, *, plain: bool = False) -> Searcher:
    """A searcher stays what it is, so no game or review changes its search midway."""
    compiled = can_compile() and not plain
    limits = effort.effort(size, compiled) if isinstance(effort, Usual) else effort
    if not compiled:
        return (ArraySearcher if size == LEARNED_SIZE else PlainSearcher)(size, limits)
    from exact2048.players.search.compiled import CompiledSearcher, LearnedSearcher

    return LearnedSearcher(limits) if size == LEARNED_SIZE else CompiledSearcher(size, limits)
