"""From pixels to a PictureReading: find the grid, read its cells, then look around it for the score."""

from exact2048.pictures.bare import find_bare_grids
from exact2048.pictures.cells import read_cells
from exact2048.pictures.grid import SIDES, Grid, find_grids
from exact2048.pictures.pixels import Pixels
from exact2048.pictures.reading import Number, PictureReading
from exact2048.pictures.score import read_score
from exact2048.pictures.settling import settled
from exact2048.pictures.unclear import add_options

MAX_PIXELS = 25_000_000

_MOST_CELLS = 200
"""How many cells of rival grids are read at most."""


def read_pixels(pixels: Pixels) -> PictureReading:
    """Read a screenshot, given as the red, green and blue of each pixel, by row."""
    height, width, _ = pixels.shape
    boards = _boards(pixels, find_grids(pixels)) or _boards(pixels, find_bare_grids(pixels))
    if problem := _problem(*boards) if boards else "no board was found in the picture":
        return PictureReading(width, height, problem=problem)
    grid, numbers = next(iter(boards.items()))
    cells = tuple(tuple(numbers[n : n + len(grid.columns)]) for n in range(0, len(numbers), len(grid.columns)))
    score, labelled = read_score(pixels, grid)
    open_ends = grid.open_ends(height, width)
    # The corner of a usual board looks just like the smallest one.
    corner = len(cells) == SIDES[0] and (grid.crowded or all(open_ends))
    enclosed = not (any(open_ends) or grid.crowded)
    return settled(PictureReading(width, height, cells, score, labelled, "", enclosed, corner or not grid.is_square))


def _boards(pixels: Pixels, grids: list[Grid]) -> dict[Grid, list[Number]]:
    """The grids that hold tiles, each with its cells, the most convincing first."""
    boards: dict[Grid, list[Number]] = {}
    allowed = _MOST_CELLS
    for grid in grids:
        if len(grid.places) > allowed or any(_rules_out(*board, grid) for board in boards.items()):
            continue
        allowed -= len(grid.places)
        cells = read_cells(pixels, grid)
        add_options(pixels, cells, len(grid.columns))
        if any(cell.value for cell in cells) and _worth(cells) > 0:
            boards[grid] = cells
    return dict(sorted(boards.items(), key=lambda board: -_worth(board[1])))


def _worth(cells: list[Number]) -> float:
    """Tiles speak for a grid most. Empty cells are cheap: any blank area has them."""
    sure = [1 if cell.value else 0.3 for cell in cells if not cell.doubtful]
    doubtful = [-1 if cell.value is None else 0.5 if cell.value else -0.3 for cell in cells if cell.doubtful]
    return sum(sure) + sum(doubtful)


def _rules_out(grid: Grid, cells: list[Number], other: Grid) -> bool:
    """Whether this grid was read beyond doubt, and the other lies inside it."""
    is_sure = grid.whole and grid.is_square and not any(cell.doubtful for cell in cells)
    return is_sure and grid.box.holds(other.box) and other.box.width < grid.box.width + grid.x.side / 2


def _problem(grid: Grid, *others: Grid) -> str:
    rows, columns = len(grid.rows), len(grid.columns)
    if not grid.whole:
        return "the board is cut off or partly hidden, or its edges cannot be made out"
    if rows not in SIDES or columns not in SIDES:
        return f"the grid found is {rows}x{columns}, and only boards from 3x3 to 8x8 are read"
    for other in others:
        apart = not (grid.box.holds(other.box) or other.box.holds(grid.box))
        if apart and other.whole and len(other.rows) == len(other.columns) >= SIDES[0]:
            return "the picture shows more than one board"
    return ""
