"""`exact2048 lab`."""

from pathlib import Path
from typing import Annotated

import typer

from exact2048 import lab, records
from exact2048.cli.options import (
    BOARDS_MAY_START_WITH_A_DASH,
    Json,
    Overwrite,
    Plot,
    Seed,
    check_outputs,
    check_plot,
    refuse_given,
    refuse_options,
)
from exact2048.cli.output import progress, save, show
from exact2048.files import atomic_write
from exact2048.rules.notation import parse_count, parse_size

Count = Annotated[str, typer.Option(metavar="N", help="How many: 1000000, 1,000,000 or 1e6.")]
_FILES_HELP = "Replays, or tables of boards and scores from one game each. Without any, games are played now."

subcommands = typer.Typer(no_args_is_help=True, help="Experiments that show the rule at work.")


@subcommands.command()
def spawn(
    count: Count = "10,000", seed: Seed = None, plot: Plot = None, overwrite: Overwrite = False, json: Json = False
) -> None:
    """Watch the share of 4s close in on 10%, and see where tiles land."""
    check_plot(plot, overwrite)
    with progress() as meter:
        result = lab.spawn_experiment(parse_count(count, "--count"), seed, meter)
    show(result, json=json)
    save(result, plot=plot, overwrite=overwrite)


@subcommands.command()
def opening(
    count: Count = "10,000", seed: Seed = None, plot: Plot = None, overwrite: Overwrite = False, json: Json = False
) -> None:
    """Measure how many games open with a 4, beside the exact 19%."""
    check_plot(plot, overwrite)
    with progress() as meter:
        result = lab.opening_experiment(parse_count(count, "--count"), seed, meter)
    show(result, json=json)
    save(result, plot=plot, overwrite=overwrite)


@subcommands.command(context_settings=BOARDS_MAY_START_WITH_A_DASH)
def merge(
    row: Annotated[list[str], typer.Argument(metavar="ROW", help="One row of tiles, as in 2,2,4,0.")],
    direction: Annotated[
        str, typer.Option(metavar="WORD", help="left, right, up or down. For up and down, ROW is a column, top first.")
    ] = "left",
    plot: Plot = None,
    overwrite: Overwrite = False,
    json: Json = False,
) -> None:
    """Swipe a row or a column, with the merge guard and without it."""
    refuse_options(row)
    check_plot(plot, overwrite)
    result = lab.merge_experiment(" ".join(row), direction)
    show(result, json=json)
    save(result, plot=plot, overwrite=overwrite)


@subcommands.command()
def identity(
    files: Annotated[
        list[str] | None, typer.Argument(metavar="[FILE...]", help=_FILES_HELP, show_default=False)
    ] = None,
    steps: Annotated[str | None, typer.Option(metavar="N", help="Walk through the first N moves.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="OUT.csv", help="Write the files' snapshots as a table.")] = None,
    encoding: Annotated[str | None, typer.Option(metavar="NAME", help="The files' encoding, as in cp1251.")] = None,
    board_column: Annotated[str | None, typer.Option(metavar="NAME", help="A table's column of boards.")] = None,
    score_column: Annotated[str | None, typer.Option(metavar="NAME", help="A table's column of scores.")] = None,
    games: Annotated[str | None, typer.Option(metavar="N", help="How many games to play; 100 if not given.")] = None,
    seed: Seed = None,
    size: Annotated[str | None, typer.Option(metavar="RxC", help="Rows x columns; 4x4 if not given.")] = None,
    policy: Annotated[str | None, typer.Option(metavar="NAME", help="random (the default), greedy or corner.")] = None,
    max_moves: Annotated[
        str | None, typer.Option(metavar="N", help="Stop each game after this many moves; 2,000 if not given.")
    ] = None,
    plot: Plot = None,
    overwrite: Overwrite = False,
    json: Json = False,
) -> None:
    """Add up the merges of whole games, and check score = T - W - 4b at every snapshot.

    The exit status is 1 if the identity fails, a replay is illegal, or a table's rows cannot be those of one game.
    """
    check_plot(plot, overwrite)
    check_outputs([out, plot], files or [], overwrite)
    walk = None if steps is None else parse_count(steps, "--steps")
    result: lab.IdentityResult | lab.SnapshotsResult
    if files:
        playing = {"--games": games, "--seed": seed, "--size": size, "--policy": policy, "--max-moves": max_moves}
        refuse_given(playing, "it chooses games to play, but files were given", "Leave out one or the other")
        from exact2048.forensics.audits.paths import gather

        options = records.ReadOptions(encoding, board_column, score_column, logs=False)
        with progress() as meter:
            read = ((file.name, file.read(options)) for file in gather(files))
            result = lab.verify_documents(read, steps=walk, progress=meter)
        if out:
            with atomic_write(out, overwrite=overwrite) as stream:
                result.write_csv(stream)
    else:
        reading = {"--out": out, "--encoding": encoding, "--board-column": board_column, "--score-column": score_column}
        refuse_given(reading, "it is for files, and none was given", "Give a replay, as in: lab identity game.vrs")
        count, most = parse_count(games or "100", "--games"), parse_count(max_moves or "2000", "--max-moves")
        sides = parse_size(size or "4x4")
        with progress() as meter:
            result = lab.identity_experiment(
                count, seed, size=sides, policy=policy or "random", max_moves=most, steps=walk, progress=meter
            )
    show(result, json=json)
    save(result, plot=plot, overwrite=overwrite)
    raise typer.Exit(0 if result.holds else 1)
