"""How long work tells of its progress.

A function that can take long has the argument `progress`. It calls `begin` at the start of each stage, and then
`progress(amount)` for each amount done. A program passes any function of the amount, and a front end passes a `Meter`.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass

Progress = Callable[[int], object]

_SECONDS_BETWEEN_SHOWS = 0.2


def quiet(amount: int) -> None:
    """The default `progress`."""


@dataclass
class Meter:
    """A `progress` that adds up the amounts of each stage, and hands itself to `show` at most five times a second."""

    show: Callable[["Meter"], object]
    label: str = ""
    total: int | None = None
    done: int = 0
    _due: float = 0.0

    def __call__(self, amount: int) -> None:
        self.done += int(amount)
        if (now := time.monotonic()) >= self._due:
            self._due = now + _SECONDS_BETWEEN_SHOWS
            self.show(self)


def begin(progress: Progress, label: str, total: int | None = None) -> None:
    """Start a stage, such as "Games", whose amounts will add up to `total` if that is known.

    >>> meter = Meter(lambda meter: print(f"{meter.label}: {meter.done} of {meter.total}"))
    >>> begin(meter, "Games", 10)
    >>> meter(3)
    Games: 3 of 10
    """
    if isinstance(progress, Meter):
        progress.label, progress.total, progress.done = label, total, 0
