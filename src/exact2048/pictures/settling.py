"""Choosing among the values that unclear cells may have, by what is known of whole games. This loads no NumPy."""

import heapq
import math
from dataclasses import replace

from exact2048.pictures.reading import COVERED, Number, PictureReading, Place
from exact2048.rules.identity import Terms, expected_fours

_SURE = 0.98
_MOST_BOARDS = 600
_LEAST_TRIED = 0.9
_NOT_OVER = 0.05
"""How much less likely a board is, under a message, if it still has a move."""
_LEAST_FITTING = 0.02
"""The score settles nothing if the boards that it fits have less chance than this."""

Choice = dict[Place, int]
Weighted = list[tuple[float, Choice]]


def settled(reading: PictureReading) -> PictureReading:
    """With each number that has `options` given its likeliest value, and doubtful unless that is nearly certain.

    The score is asked only where the pixels leave doubt. Its fit confirms an unclear score only as it was first
    read: another reading that fits is filled in, but stays doubtful.
    """
    cells, score = reading.numbered, reading.score
    boards = _boards(cells)
    if sum(chance for chance, _ in boards) < _LEAST_TRIED:  # too much is unknown for any cell to be certain
        return reading
    chosen = _chosen(cells, boards)
    if score and score.value is not None and (score.options or not score.doubtful):
        known = all(cell.options or not cell.doubtful for cell in cells.values())
        fitting = [(chance, board) for chance, board in boards if known and _fits(board, score.value)]
        enough = sum(chance for chance, _ in fitting) >= _LEAST_FITTING
        if enough:
            for place, cell in _chosen(cells, fitting).items():
                if chosen[place].doubtful:
                    chosen[place] = replace(cell, fitted=not cell.doubtful)
        if score.options:
            likeliest = {place: cell.value or 0 for place, cell in chosen.items()}
            fit = [value for value, _ in score.options if _fits(likeliest, value)]
            sure = enough and fit == [score.options[0][0]]
            score = replace(score, value=fit[0] if fit else score.value, doubtful=not sure, fitted=sure)
    rows = tuple(tuple(chosen[r, c] for c in range(len(row))) for r, row in enumerate(reading.cells))
    return replace(reading, cells=rows, score=score)


def _boards(cells: dict[Place, Number]) -> Weighted:
    """The likeliest ways to fill the board, with their chances."""
    boards: Weighted = [(1.0, {place: cell.value or 0 for place, cell in cells.items()})]
    for place, cell in cells.items():
        if cell.options:
            tried = ((chance * share, n, tile) for n, (chance, _) in enumerate(boards) for tile, share in cell.options)
            boards = [(chance, boards[n][1] | {place: tile}) for chance, n, tile in heapq.nlargest(_MOST_BOARDS, tried)]
    kept = sum(chance for chance, _ in boards)
    if any(cell.options and cell.cause == COVERED for cell in cells.values()):
        boards = [(chance * (1 if _is_over(board) else _NOT_OVER), board) for chance, board in boards]
    total = sum(chance for chance, _ in boards) / kept
    return [(chance / total, board) for chance, board in boards]


def _chosen(cells: dict[Place, Number], boards: Weighted) -> dict[Place, Number]:
    total, (_, best) = sum(chance for chance, _ in boards), max(boards, key=lambda board: board[0])
    chosen = dict(cells)
    for place, cell in cells.items():
        if cell.options:
            share = sum(chance for chance, board in boards if board[place] == best[place]) / total
            chosen[place] = replace(cell, value=best[place], doubtful=share < _SURE, fitted=False)
    return chosen


def _is_over(board: Choice) -> bool:
    return all(tile and tile not in (board.get((r + 1, c)), board.get((r, c + 1))) for (r, c), tile in board.items())


def _fits(board: Choice, score: int) -> bool:
    """Whether the count of 4s that the score implies is whole, and within four standard deviations of the average."""
    terms = Terms.of(board.values())
    fours, average = terms.fours(score), expected_fours(terms.mass)
    return fours.denominator == 1 and fours >= 0 and abs(fours - average) <= 1 + 4 * math.sqrt(0.75 * average)
