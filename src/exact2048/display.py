"""How results show themselves in a notebook. Nothing is imported for this until a notebook asks."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Displayed:
    """A value that a notebook shows as a small report."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        from exact2048.reports.notebook import html_of

        return html_of(self)


class Plotted(Displayed):
    """A result that can also be drawn."""

    __slots__ = ()

    def plot(self) -> "Figure":
        """What `--plot` draws, as a Matplotlib figure. No file is written."""
        from exact2048.reports.notebook import figure_of

        return figure_of(self)
