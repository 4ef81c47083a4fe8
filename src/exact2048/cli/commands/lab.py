"""`exact2048 lab`."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from exact2048 import lab, records
from exact2048.cli.options import Json, Overwrite, Plot, Seed, check_outputs, check_plot
from exact2048.cli.output import paragraph, progress, say, say_json, table
from exact2048.cli.verdicts import BOARDS_MAY_START_WITH_A_DASH, refuse_given, refuse_options, show_reasons
from exact2048.errors import InputError
from exact2048.files import atomic_write
from exact2048.lab.shares import CONFIDENCE, Share
from exact2048.lab.spawns import DEFAULT_COUNT
from exact2048.lab.steps import TERMS_DEFINED, Step
from exact2048.rules.identity import FOUR_COST
from exact2048.service import lab as service
from exact2048.text import counted

if TYPE_CHECKING:
    from exact2048.lab.snapshots import SnapshotsResult

Count = Annotated[str, typer.Option(metavar="N", help="How many: 1000000, 1,000,000 or 1e6.")]
_FILES_HELP = "Replays, or tables of boards and scores from one game each. Without any, games are played now."

experiments = typer.Typer(no_args_is_help=True, help="Experiments that show the rule at work.")


@experiments.command()
def spawn(
    count: Count = f"{DEFAULT_COUNT:,}",
    seed: Seed = None,
    plot: Plot = None,
    overwrite: Overwrite = False,
    json: Json = False,
) -> None:
    """Watch the share of 4s close in on 10%, and see where tiles land."""
    check_plot(plot, overwrite)
    result = service.measure_spawns(service.read_count(count, "--count"), seed, progress)
    if json:
        say_json(result.as_json())
    else:
        _show_share(result, "spawn", "share of 4s")
        _show_cells(result)
        paragraph(result.caveat)
    if plot:
        from exact2048.reports.lab import plot_spawns

        plot_spawns(result, plot, overwrite=overwrite)


@experiments.command()
def opening(
    count: Count = f"{DEFAULT_COUNT:,}",
    seed: Seed = None,
    plot: Plot = None,
    overwrite: Overwrite = False,
    json: Json = False,
) -> None:
    """Measure how many games open with a 4, beside the exact 19%."""
    check_plot(plot, overwrite)
    result = service.measure_openings(service.read_count(count, "--count"), seed, progress)
    if json:
        say_json(result.as_json())
    else:
        _show_share(result, "opening", "with a 4")
        paragraph(result.caveat)
    if plot:
        from exact2048.reports.lab import plot_openings

        plot_openings(result, plot, overwrite=overwrite)


@experiments.command(context_settings=BOARDS_MAY_START_WITH_A_DASH)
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
    result = service.swipe_line(" ".join(row), direction)
    check_plot(plot, overwrite)
    if json:
        say_json(result.as_json())
    else:
        _show_merge(result)
    if plot:
        from exact2048.reports.lab import plot_merge

        plot_merge(result, plot, overwrite=overwrite)


@experiments.command()
def identity(
    files: Annotated[
        list[str] | None, typer.Argument(metavar="[FILE...]", help=_FILES_HELP, show_default=False)
    ] = None,
    steps: Annotated[str | None, typer.Option(metavar="N", help="Walk through the first N moves.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="OUT.csv", help="Write the files' snapshots as a table.")] = None,
    encoding: Annotated[str | None, typer.Option(metavar="NAME", help="The files' encoding, as in cp1251.")] = None,
    board_column: Annotated[str | None, typer.Option(metavar="NAME", help="A table's column of boards.")] = None,
    score_column: Annotated[str | None, typer.Option(metavar="NAME", help="A table's column of scores.")] = None,
    games: Annotated[
        str | None, typer.Option("--games", "--count", metavar="N", help="How many games to play; 100 if not given.")
    ] = None,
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
    walk = None if steps is None else service.read_count(steps, "--steps")
    result: lab.IdentityResult | SnapshotsResult
    if files:
        playing = {"--games": games, "--seed": seed, "--size": size, "--policy": policy, "--max-moves": max_moves}
        refuse_given(playing, "it chooses games to play, but files were given", "Leave out one or the other")
        options = records.ReadOptions(encoding, board_column, score_column)
        result = service.check_files(_read(files, options), steps=walk, progress=progress)
        if out:
            with atomic_write(out, overwrite=overwrite) as stream:
                result.write_csv(stream)
    else:
        reading = {"--out": out, "--encoding": encoding, "--board-column": board_column, "--score-column": score_column}
        refuse_given(reading, "it is for files, and none was given", "Give a replay, as in: lab identity game.vrs")
        count, most = (
            service.read_count(games or "100", "--games"),
            service.read_count(max_moves or "2000", "--max-moves"),
        )
        result = service.check_played_games(
            count, seed, size=size or "4x4", policy=policy or "random", max_moves=most, steps=walk, progress=progress
        )
    if json:
        say_json(result.as_json())
    else:
        _show_identity(result)
    if plot:
        from exact2048.reports.lab import plot_identity, plot_snapshots

        if isinstance(result, lab.IdentityResult):
            plot_identity(result, plot, overwrite=overwrite)
        else:
            plot_snapshots(result, plot, overwrite=overwrite)
    raise typer.Exit(0 if result.holds else 1)


def _read(names: Iterable[str], options: records.ReadOptions) -> Iterator[tuple[str, list[records.Document]]]:
    from exact2048.forensics.audits.paths import walk

    for path in walk(names):
        if isinstance(path, InputError):
            raise path
        yield path, records.read_all(path, options)


def _show_share(result: Share, trial: str, heading: str) -> None:
    say(f"{counted(result.count, trial)}, seed {result.seed}\n", bold=True)
    digits = result.decimals
    rows = [
        [f"{count:,}", f"{share:.{digits}%}", f"{low:.{digits}%} to {high:.{digits}%}"]
        for count, share, low, high in result.path
        if count == result.count or str(count).rstrip("0") == "1"
    ]
    table([[f"{trial}s", heading, f"{CONFIDENCE:.1%} band"], *rows], ">>>")
    say()
    for sentence in result.sentences():
        paragraph(sentence)


def _show_cells(result: lab.SpawnResult) -> None:
    def shown(cell: tuple[int, int]) -> str:
        return f"{result.landed[cell] / result.count:.2%}" if cell in result.landed else f"[{result.board[cell]}]"

    rows, columns = result.board.size
    say(f"\nWhere they landed, among {len(result.landed)} empty cells ({1 / len(result.landed):.2%} each):\n")
    table([[shown((row, column)) for column in range(columns)] for row in range(rows)], ">" * columns)
    say()
    paragraph(result.cells_sentence)


def _show_merge(result: lab.MergeResult) -> None:
    lines = [result.row, *(swipe.row for swipe in result.outcomes.values())]
    names, points = ["Before", *result.outcomes], ["", *(f"+{swipe.gain:,}" for swipe in result.outcomes.values())]
    cells = [[str(tile or ".") for tile in line] for line in lines]
    say(f"A swipe {result.direction.word}\n", bold=True)
    if result.is_column:
        table([names, *zip(*cells, strict=True), points], ">" * len(names))
    else:
        rows = [[name, *line, gain] for name, line, gain in zip(names, cells, points, strict=True)]
        table(rows, "<" + ">" * (len(result.row) + 1))
    say()
    paragraph(result.conclusion)


def _show_identity(result: "lab.IdentityResult | SnapshotsResult") -> None:
    if isinstance(result, lab.IdentityResult):
        say(f"{counted(result.games, 'game')}, {counted(result.moves, 'move')}, seed {result.seed}\n", bold=True)
    else:
        say(f"{counted(len(result.games), 'game')}, {counted(result.snapshots, 'snapshot')}\n", bold=True)
    say("  score = T - W - 4b\n")
    paragraph(TERMS_DEFINED, "  ")
    say()
    if result.steps:
        _show_steps(result.steps)
    show_reasons(result.sentences())
    if result.caveat:
        say()
        paragraph(result.caveat)


def _show_steps(steps: Sequence[Step]) -> None:
    for step in steps:
        say("Start" if step.direction is None else f"Move {step.move:,}, {step.direction.word}", bold=True)
        say("\n".join(f"    {line}" for line in step.board.grid().split("\n")))
        paragraph(step.sentence, "  ")
        total, mass = step.terms
        sum_worked = f"{total:,} - {mass:,} - {FOUR_COST} x {step.fours:,} = {step.terms.score(step.fours):,}"
        say(f"  T - W - 4b = {sum_worked}, and the merges add up to {step.score:,}.\n")


def register(app: typer.Typer) -> None:
    app.add_typer(experiments, name="lab")
