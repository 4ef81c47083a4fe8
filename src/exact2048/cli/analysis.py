"""What `hint`, `review` and `solve` share: their options, and a position with its moves."""

from collections.abc import Iterable, Sequence
from typing import Annotated

import typer

from exact2048.cli.output import paragraph, say, table
from exact2048.rules import Board

Depth = Annotated[int | None, typer.Option(help="Search at most this many moves ahead, up to 16.")]
Nodes = Annotated[int | None, typer.Option(help="Search at most about this many positions for a move.")]
Seconds = Annotated[
    float | None,
    typer.Option(
        help="Search at most this long for a move, and as long again for a long --horizon. Results then vary."
    ),
]
Horizon = Annotated[
    int | None, typer.Option(help="Count the risk of losing within this many moves: 6 by default, up to 12.")
]
Formation = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", help="snake8, pdf8, L3 or 442, or the cells of the walls and the targets, as in 0-4,8:5."
    ),
]
Goal = Annotated[int | None, typer.Option(metavar="TILE", help="The tile to make in the formation.")]


def show_moves(board: Board, rows: Sequence[Sequence[str]]) -> None:
    """Print a board, and below it the table of its moves, which has a row of headings."""
    show_grid(board.grid())
    if len(rows) > 1:
        say()
        table(rows, "".join(">" if cell[:1].isdigit() or cell == "none" else "<" for cell in rows[1]))


def show_grid(grid: str) -> None:
    say("\n".join(f"  {line}" for line in grid.split("\n")))


def show_sentences(sentences: Iterable[str]) -> None:
    say()
    for sentence in sentences:
        paragraph(sentence)
