"""The options that `hint`, `review`, `solve` and `simulate` share."""

from typing import Annotated

import typer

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
