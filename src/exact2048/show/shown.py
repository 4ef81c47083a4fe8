"""What every result has in common."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from exact2048.show.blocks import Block

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Shown:
    """A value that words itself. With `blocks` alone it can be printed, reported, plotted and shown in a notebook."""

    __slots__ = ()

    def blocks(self) -> Iterable[Block]:
        """The answer first, then its reason, with the detail in folded sections."""
        raise NotImplementedError

    def as_json(self) -> dict[str, Any]:
        """The facts, for programs."""
        raise NotImplementedError

    def plot(self) -> "Figure":
        """What `--plot` draws, as a Matplotlib figure. No file is written."""
        from exact2048.show.plot import figure

        return figure(self.blocks())

    def _repr_html_(self) -> str:
        from exact2048.show.html import notebook_cell

        return notebook_cell(self.blocks())
