"""From pixels to a PictureReading: find the grid, read its cells, then look around it for the score."""

from exact2048.pictures.bare import find_bare_grids
from exact2048.pictures.cells import read_cells
from exact2048.pictures.grid import SIDES, Grid, find_grids
from exact2048.pictures.pixels import Pixels
from exact2048.pictures.reading import Cells, PictureReading
from exact2048.pictures.score import read_score
from exact2048.pictures.settling import settled
from exact2048.pictures.unclear import with_options

MAX_PIXELS = 25_000_000

_MOST_CELLS = 200
"""How many cells of rival grids are read at most."""


def read_pixels(pixels: Pixels) -> PictureReading:
    """Read a screenshot, given as the red, green and blue of each pixel, by row."""
    height, width, _ = pixels.shape
    boards = _boards(pixels, find_grids(pixels)) or _boards(pixels, find_bare_grids(pixels))
    if not boards:
        return PictureReading(width, height, problem="no board was found in the picture")
    grid, cells = boards[0]
    problem = _problem(grid, [other for other, _ in boards[1:]])
    if problem:
        return PictureReading(width, height, problem=problem)
    score, labelled = read_score(pixels, grid)
    open_rows, open_columns = grid.open_ends(width, height)
    # The corner of a usual board looks just like the smallest one.
    corner = len(cells) == SIDES[0] and (grid.crowded or (open_rows and open_columns))
    enclosed = not (open_rows or open_columns or grid.crowded)
    size_doubtful = corner or len(grid.rows) != len(grid.columns)
    return settled(PictureReading(width, height, cells, score, labelled, "", enclosed, size_doubtful))


def _boards(pixels: Pixels, grids: list[Grid]) -> list[tuple[Grid, Cells]]:
    """The grids that hold tiles, the most convincing first."""
    boards: list[tuple[Grid, Cells]] = []
    allowed = _MOST_CELLS
    for grid in grids:
        settled = any(_is_inside(grid, old) and _is_sure(old, cells) for old, cells in boards)
        if settled or len(grid.places) > allowed:
            continue
        allowed -= len(grid.places)
        cells = with_options(pixels, read_cells(pixels, grid))
        if any(cell.value for row in cells for cell in row) and _worth(cells) > 0:
            boards.append((grid, cells))
    return sorted(boards, key=lambda board: -_worth(board[1]))


def _worth(cells: Cells) -> float:
    """Tiles speak for a grid most. Empty cells are cheap: any blank area has them."""
    sure = [1 if cell.value else 0.3 for row in cells for cell in row if not cell.doubtful]
    doubtful = [
        -1 if cell.value is None else 0.5 if cell.value else -0.3 for row in cells for cell in row if cell.doubtful
    ]
    return sum(sure) + sum(doubtful)


def _is_inside(grid: Grid, other: Grid) -> bool:
    return other.box.holds(grid.box) and grid.box.width < other.box.width + other.x.side / 2


def _is_sure(grid: Grid, cells: Cells) -> bool:
    return (
        grid.whole and len(grid.rows) == len(grid.columns) and not any(cell.doubtful for row in cells for cell in row)
    )


def _problem(grid: Grid, others: list[Grid]) -> str:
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
