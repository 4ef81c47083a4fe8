"""`exact2048 simulate`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from exact2048.cli.analysis import Depth, Nodes, Seconds
from exact2048.cli.options import Json, Overwrite, Plot, Scheduler, Seed, check_plot, executor_for
from exact2048.cli.output import paragraph, progress, say, say_json, table, warn
from exact2048.rules.notation import parse_count, parse_size, parse_tile
from exact2048.rules.seeds import chosen_seed
from exact2048.service.simulation import Evaluation, evaluate, percent

if TYPE_CHECKING:
    from exact2048.simulation import Difference, Simulation, Summary

_BAR = 24
_INTERRUPTED = 130

Games = Annotated[str, typer.Option(metavar="N", help="How many games to play: 1000000, 1,000,000 or 1e6.")]
Size = Annotated[
    str | None, typer.Option(metavar="RxC", help="Rows x columns, from 2x2 to 8x8. By default that of --board, or 4x4.")
]
Policy = Annotated[
    str,
    typer.Option(metavar="NAME", help="random, greedy, corner, expectimax, or a function of your own as FILE.py:NAME."),
]
Against = Annotated[
    str | None, typer.Option(metavar="POLICY", help="Let a second policy play the same seeds, and compare the two.")
]
Start = Annotated[
    str | None, typer.Option("--board", metavar="BOARD", help="Start every game from these tiles, as in 2,4/0,8.")
]
Target = Annotated[
    str | None, typer.Option(metavar="TILE", help="Stop each game at this tile, and give the chance of reaching it.")
]
Exact = Annotated[
    bool, typer.Option("--exact", help="On boards up to 3x3 and 2x4, add the exact mean and that of perfect play.")
]
Trajectories = Annotated[Path | None, typer.Option(metavar="FILE", help="Write every move to a NumPy .npy file.")]


def simulate(
    games: Games = "10,000",
    seed: Seed = None,
    size: Size = None,
    policy: Policy = "random",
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
    json: Json = False,
) -> None:
    """Play many games under a policy, which is a rule for choosing moves, and summarise them."""
    count, board_size = parse_count(games, "--games"), None if size is None else parse_size(size)
    most_moves = None if max_moves is None else parse_count(max_moves, "--max-moves")
    tile = None if target is None else parse_tile(target, "--target")
    seed = seed if resume else chosen_seed(seed)
    check_plot(plot, overwrite)
    effort = None
    if (depth, nodes, seconds) != (None, None, None):
        from exact2048.players import Effort

        effort = Effort(depth, nodes, seconds)
    try:
        # What a user's policy prints must not get into the result.
        with executor_for(scheduler) as executor, redirect_stdout(sys.stderr):
            result = evaluate(
                count,
                seed,
                policy=policy,
                against=against,
                size=board_size,
                board=board,
                exact=exact,
                stage=progress,
                target=tile,
                max_moves=most_moves,
                effort=effort,
                threads=threads,
                executor=executor,
                out=out,
                records=records,
                trajectories=trajectories,
                resume=resume,
                overwrite=overwrite,
            )
    except KeyboardInterrupt:
        can_resume = out and not (against or trajectories)
        warn("Interrupted." + (f" To go on, repeat the command with --seed {seed} --resume." if can_resume else ""))
        raise typer.Exit(_INTERRUPTED) from None

    if json:
        say_json(result.as_json())
    else:
        _show(result)
        _show_speed(result.simulation, names_vectors=not (scheduler or records or trajectories))
    if plot:
        from exact2048.reports.simulation import plot_simulation

        plot_simulation(result.simulation, plot, overwrite=overwrite)


def _show(result: Evaluation) -> None:
    run = result.simulation
    say(f"{result.heading}\n", bold=True)
    _show_paragraph(*result.setting_sentences)
    _show_scores(run.summary)
    _show_top_tiles(run.summary)
    _show_paragraph(result.target_sentence)
    _show_paragraph(*result.difference_sentences)
    if run.difference:
        _show_difference(run, run.difference)
    for sentence in result.exact_sentences:
        _show_paragraph(sentence)
    for sentence in result.cautions:
        paragraph(sentence)


def _show_paragraph(*sentences: str | None) -> None:
    if any(sentences):
        paragraph(" ".join(filter(None, sentences)))
        say()


def _show_scores(summary: "Summary") -> None:
    interval = summary.mean_score_interval
    spread = "95% interval {:,.1f} to {:,.1f}".format(*interval) if interval else ""
    rows = [
        ["mean score", f"{summary.mean_score:,.1f}", spread],
        ["mean moves", f"{summary.mean_moves:,.1f}", f"{summary.moves:,} in all"],
    ]
    table(rows, "<><")
    say()
    scores = {
        "lowest": summary.lowest,
        **{f"{n}%": v for n, v in summary.percentiles.items()},
        "highest": summary.highest,
    }
    table([["", *scores], ["score", *(f"{score:,}" for score in scores.values())]], "<" + ">" * len(scores))
    say()


def _show_top_tiles(summary: "Summary") -> None:
    most = max(top.games for top in summary.top_tiles)
    rows = [
        [
            f"{top.tile:,}",
            f"{top.games:,}",
            "#" * round(_BAR * top.games / most),
            percent(top.reached),
            " to ".join(map(percent, top.reached_interval)),
        ]
        for top in summary.top_tiles
    ]
    table([["top tile", "games", "", "reached", "95% interval"], *rows], ">><><")
    say()


def _show_difference(run: "Simulation", difference: "Difference") -> None:
    summaries, interval = (run.summary, difference.summary), difference.mean_score_interval
    means = [f"{summary.mean_score:,.1f}" for summary in summaries]
    spread = "{:+,.1f} to {:+,.1f}".format(*interval) if interval else ""
    rows = [["mean score", *means, f"{difference.mean_score:+,.1f}", spread]]
    for tile, lead, (low, high) in difference.top_tiles:
        shares = [summary.reaching(tile).reached for summary in summaries]
        if min(shares) < 1:
            rows.append([f"reached {tile:,}", *map(percent, shares), f"{lead:+.2%}", f"{low:+.2%} to {high:+.2%}"])
    table([["", run.policy, difference.policy, "difference", "95% interval"], *rows], "<>>><")
    say()


def _show_speed(run: "Simulation", names_vectors: bool) -> None:
    """On standard error, so that standard output is the same on every machine."""
    from exact2048.kernels.vector.machine import instruction_set
    from exact2048.rules.policies import POLICIES

    code = (
        f", on {instruction_set()} vectors" if names_vectors and run.policy in POLICIES and not run.difference else ""
    )
    warn(f"{run.seconds:,.2f} s, {run.new_moves / run.seconds:,.0f} moves a second{code}.")


def register(app: typer.Typer) -> None:
    app.command()(simulate)
