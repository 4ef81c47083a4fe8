"""Results in a notebook: the reports' own pages, set into a cell, and the plots as figures."""

import re
from base64 import b64encode
from typing import TYPE_CHECKING, Any

from exact2048 import lab
from exact2048.forensics import Comparison
from exact2048.lab.snapshots import SnapshotsResult
from exact2048.reports.pages import comparison_page
from exact2048.reports.pages.rendering import render

if TYPE_CHECKING:
    from exact2048.reports.figure import Plot


def html_of(value: Any) -> str:
    match value:
        case Comparison():
            page = comparison_page(value)
        case _:
            picture = b64encode(figure_of(value)._repr_png_()).decode()
            page = str(render("cell.html", picture=picture, lines=[*value.sentences(), getattr(value, "caveat", "")]))
    return _as_cell(page)


def figure_of(result: Any) -> "Plot":
    from exact2048.reports import lab as lab_plots
    from exact2048.reports import luck

    plots: dict[type, Any] = {
        Comparison: luck.plot_comparison,
        lab.SpawnResult: lab_plots.plot_spawns,
        lab.OpeningResult: lab_plots.plot_openings,
        lab.MergeResult: lab_plots.plot_merge,
        lab.IdentityResult: lab_plots.plot_identity,
        SnapshotsResult: lab_plots.plot_snapshots,
    }
    drawing: Plot = plots[type(result)](result)
    return drawing


def _as_cell(page: str) -> str:
    """A page's content, with its style sheet nested under one class, so that it styles nothing else in the notebook."""
    style, content = (page.partition(f"<{tag}>")[2].rpartition(f"</{tag}>")[0] for tag in ("style", "main"))
    nested = re.sub(r"(?:\bbody|:root) \{", "& {", style)
    inset = "&& { margin: 0; padding: 1rem; }"
    return f'<style>.exact2048 {{ {nested} {inset} }}</style><div class="exact2048">{content}</div>'
