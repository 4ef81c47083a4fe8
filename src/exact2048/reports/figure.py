"""The look that all plots share, and how one is saved."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter

from exact2048.errors import InputError
from exact2048.files import atomic_write

INK = "#22303c"
MAIN = "#1f6f8b"
ACCENT = "#c8501e"
BAND = "#d5e6ec"
MUTED = "#66737f"

_STYLE: dict[Any, Any] = {
    "axes.edgecolor": MUTED,
    "axes.labelcolor": INK,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "axes.titleweight": "bold",
    "font.size": 10,
    "legend.frameon": False,
    "svg.hashsalt": "exact2048",  # the same plot gives the same file
    "text.color": INK,
    "text.parse_math": False,  # a $ in a file's name is text
    "xtick.color": MUTED,
    "ytick.color": MUTED,
}


def thousands() -> StrMethodFormatter:
    return StrMethodFormatter("{x:,.0f}")


def plot_format(path: Path) -> str:
    kind = path.suffix.lower().removeprefix(".")
    if kind not in ("png", "svg"):
        raise InputError(str(path), "a plot is written as PNG or SVG", "End the name in .png or .svg")
    return kind


class Plot(Figure):
    """A figure that keeps this look wherever it is saved, and that a notebook shows without pyplot."""

    def savefig(self, *args: Any, **options: Any) -> None:
        with matplotlib.rc_context(_STYLE):  # ticks and their labels are made only now
            super().savefig(*args, **options)

    def _repr_png_(self) -> bytes:
        self.savefig(stream := io.BytesIO(), format="png", dpi=100)
        return stream.getvalue()


@contextmanager
def figure(path: Path | None, *, overwrite: bool = False, size: tuple[float, float] = (8, 4.5)) -> Iterator[Plot]:
    """Yield a figure to draw on. With a `path`, it is then saved whole."""
    kind = path and plot_format(path)
    with matplotlib.rc_context(_STYLE):
        drawing = Plot(figsize=size, layout="constrained")
        yield drawing
    if path:
        with atomic_write(path, overwrite=overwrite) as stream:
            drawing.savefig(stream, format=kind, dpi=150, metadata={"Date": None} if kind == "svg" else None)
