"""`exact2048 simulate`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Any

import typer

from exact2048 import players, simulation
from exact2048.cli.analysis import Depth, Nodes, Seconds
from exact2048.cli.options import Full, Json, Overwrite, Plot, Scheduler, Seed, check_plot, executor_for
from exact2048.cli.output import progress, save, show, warn
from exact2048.errors import InputError
from exact2048.rules.notation import parse_count, parse_size, parse_tile
from exact2048.rules.seeds import chosen_seed
from exact2048.show.numbers import about

_INTERRUPTED = 130

Games = Annotated[str, typer.Option(metavar="N", help="How many games to play: 1000000, 1,000,000 or 1e6.")]
Size = Annotated[
    str | None, typer.Option(metavar="RxC", help="Rows x columns, from 2x2 to 8x8. By default that of --board, or 4x4.")
]
# These four are lists so that a second one, which asks a second question, is refused and does not replace the first.
Policy = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME", help="random (the default), greedy, corner, expectimax, or your own function as FILE.py:NAME."
    ),
]
Against = Annotated[
    list[str] | None, typer.Option(metavar="POLICY", help="Let a second policy play the same seeds, and compare them.")
]
Start = Annotated[
    list[str] | None, typer.Option("--board", metavar="BOARD", help="Start every game from these tiles, as in 2,4/0,8.")
]
Target = Annotated[
    list[str] | None,
    typer.Option(metavar="TILE", help="Stop a game when it makes a new such tile, and give the chance."),
]
Exact = Annotated[
    bool, typer.Option("--exact", help="On boards up to 3x3 and 2x4, add the exact mean and that of perfect play.")
]
Trajectories = Annotated[Path | None, typer.Option(metavar="FILE", help="Write every move to a NumPy .npy file.")]


def simulate(
    games: Games = "10,000",
    seed: Seed = None,
    size: Size = None,
    policy: Policy = None,
    against: Against = None,
    board: Start = None,
    target: Target = None,
    exact: Exact = False,
    max_moves: Annotated[str | None, typer.Option(metavar="N", help="Stop each game after this many moves.")] = None,
    threads: Annotated[
        int | None, typer.Option(help="By default one for each core, or one for your own policy.")
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a CSV row for each game.")] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with an interrupted --out file.")] = False,
    records: Annotated[Path | None, typer.Option(metavar="DIR", help="Keep a replay of each game here.")] = None,
    trajectories: Trajectories = None,
    depth: Depth = None,
    nodes: Nodes = None,
    seconds: Seconds = None,
    scheduler: Scheduler = None,
    plot: Plot = None,
    overwrite: Overwrite = False,
    full: Full = False,
    json: Json = False,
) -> None:
    """Play many games under a policy, which is a rule for choosing moves, and summarise them."""
    tile, limits = _once(target, "--target"), (depth, nodes, seconds)
    seed = seed if resume else chosen_seed(seed)
    check_plot(plot, overwrite)
    try:
        # What a user's policy prints must not get into the result.
        with executor_for(scheduler) as executor, redirect_stdout(sys.stderr), progress() as meter:
            result = simulation.simulate(
                parse_count(games, "--games"),
                seed,
                policy=_once(policy, "--policy") if policy else "random",
                against=_once(against, "--against"),
                size=None if size is None else parse_size(size),
                board=_once(board, "--board"),
                target=None if tile is None else parse_tile(tile, "--target"),
                max_moves=None if max_moves is None else parse_count(max_moves, "--max-moves"),
                effort=None if limits == (None, None, None) else players.Effort(*limits),
                exact=exact,
                threads=threads,
                executor=executor,
                keep=False,
                out=out,
                records=records,
                trajectories=trajectories,
                resume=resume,
                overwrite=overwrite,
                progress=meter,
            )
    except KeyboardInterrupt:
        can_resume = out and not (against or trajectories)
        warn("Interrupted." + (f" To go on, repeat the command with --seed {seed} --resume." if can_resume else ""))
        raise typer.Exit(_INTERRUPTED) from None

    show(result, full=full, json=json)
    if not json:
        # On standard error, so that standard output is the same on every machine.
        warn(f"{result.seconds:,.2f} s, {about(result.new_moves / result.seconds)} moves a second.")
    save(result, plot=plot, overwrite=overwrite)


def _once(values: list[str] | None, flag: str) -> Any:
    if values and len(values) > 1:
        raise InputError(flag, f"it is given {len(values)} times", "Run the command for each, with the same --seed")
    return values[0] if values else None
