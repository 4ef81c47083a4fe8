"""What a replay's clock shows. Anybody can rewrite a file's times, so nothing here changes a verdict."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from exact2048.forensics.verdict import facts
from exact2048.records import Record
from exact2048.text import counted

TIMES_CAVEAT = "Times are easy to forge, so they never change a verdict."

LONG_PAUSE_SECONDS = 60
FASTEST_HAND = 30
"""Moves a second. A key that is held down repeats about this fast, and real replays stay far below it."""
_PACE_MOVES = 100
"""A pace is taken over this many moves, so that a burst of keys or a clock of whole seconds does not count."""
_FEWEST_PACE_MOVES = 20
_DOUBTFUL_VERSE_TIMES = 65_344, 261_376, 1_050_094
"""2048verse writes a time that falls between two of its ranges as the last of the upper one. These end a range."""
_MOST_LISTED = 100
_MOST_NAMED = 3


class Pause(NamedTuple):
    move: int
    """The move that came after it."""
    seconds: float


class Pace(NamedTuple):
    first_move: int
    moves: int
    seconds: float


@dataclass(frozen=True, slots=True)
class Times:
    """The time that a game took. Moves that were undone took time too, so they count here."""

    seconds: float
    timed_moves: int
    untimed_moves: int
    long_pauses: int
    pauses: tuple[Pause, ...]
    """The longest of the long pauses, longest first."""
    page_closes: int
    closed_before: tuple[int, ...]
    """The first of the moves before which 2048verse noted that its page was closed."""
    too_fast: Pace | None
    doubtful_times: int
    """The times of a minute or more that 2048verse may have written four times too long. They count as no pause."""

    @classmethod
    def of(cls, record: Record, numbers: NDArray[np.int32], *, verse: bool) -> Self | None:
        """The times of the first recorded moves, which have these move `numbers`. None if they have no times."""
        if not record.times:
            return None
        times = np.frombuffer(record.times, np.int64)[: len(numbers)]
        timed = np.flatnonzero(times >= 0)
        if not len(timed):
            return None
        clock = times[timed].cumsum(dtype=np.float64) / 1000
        undoing = sum(undo.time for undo in record.undos if undo.time > 0 and undo.after <= len(times))
        slow = np.flatnonzero(times >= 1000 * LONG_PAUSE_SECONDS).tolist()
        long = [position for position in slow if not verse or times[position] not in _DOUBTFUL_VERSE_TIMES]
        longest = sorted(long, key=times.__getitem__, reverse=True)[:_MOST_LISTED]
        # The first move never has a time, nor have those that came from the older format.
        closed = numbers[timed[0] :][times[timed[0] :] < 0] if verse else numbers[:0]
        return cls(
            round(float(clock[-1]) + undoing / 1000, 3),
            len(timed),
            len(times) - len(timed),
            len(long),
            tuple(Pause(int(numbers[position]), int(times[position]) / 1000) for position in longest),
            len(closed),
            tuple(closed[:_MOST_LISTED].tolist()),
            _too_fast(clock, timed, numbers),
            len(slow) - len(long),
        )

    @property
    def moves_per_second(self) -> float | None:
        return float(f"{self.timed_moves / self.seconds:.4g}") if self.seconds else None

    @property
    def remark(self) -> str:
        """On a pace that no hand keeps up; empty if there is none."""
        if not self.too_fast:
            return ""
        first, moves, seconds = self.too_fast
        where = "" if moves == self.timed_moves else f", from move {first:,} on"
        return (
            f"The file has {moves:,} moves in {seconds:g} s{where}, a pace that no hand keeps up. "
            "A program may have played them, or the file's times may not be real."
        )

    def sentences(self) -> list[str]:
        pace = f", at {self.moves_per_second:,.3g} moves a second" if self.seconds and not self.too_fast else ""
        found = [f"The play took {duration(self.seconds)}{pace}."]
        if self.long_pauses:
            named = ", ".join(f"{duration(wait)} before move {move:,}" for move, wait in self.pauses[:_MOST_NAMED])
            which = "the longest are " if self.long_pauses > _MOST_NAMED else ""
            found.append(f"That includes {counted(self.long_pauses, 'pause')} of a minute or more: {which}{named}.")
        if self.doubtful_times:
            found.append(
                f"It includes {counted(self.doubtful_times, 'time')} that 2048verse may have written four times too "
                "long, so no pause is reported there."
            )
        if self.page_closes:
            moves = ", ".join(f"move {move:,}" for move in self.closed_before[:_MOST_NAMED])
            more = " and later" if self.page_closes > _MOST_NAMED else ""
            found.append(
                f"2048verse noted {counted(self.page_closes, 'time')} that its page was closed, before {moves}{more}. "
                "The time away is not known."
            )
        if (others := self.untimed_moves - self.page_closes) > 1:
            found.append(f"The file has no time for {others:,} of its moves.")
        return found

    def as_json(self) -> dict[str, Any]:
        return facts(self, "timed_moves", "untimed_moves", "long_pauses", "page_closes", "closed_before") | {
            "pauses": [pause._asdict() for pause in self.pauses],
            "too_fast": self.too_fast and self.too_fast._asdict(),
        }


def seconds_until(record: Record, moves: int) -> float | None:
    """The time of the first `moves` recorded moves, and of the undos among them. None if none of them has a time."""
    if not record.times:
        return None
    times = np.frombuffer(record.times, np.int64)[:moves]
    known = times[times >= 0]
    undoing = sum(undo.time for undo in record.undos if undo.time > 0 and undo.after < moves)
    return round((float(known.sum(dtype=np.float64)) + undoing) / 1000, 3) if len(known) else None


def duration(seconds: float) -> str:
    """
    >>> duration(0.343), duration(59.96), duration(248.4), duration(26 * 3600 + 185)
    ('0.343 s', '1 min 0 s', '4 min 8 s', '26 h 3 min')
    """
    if round(seconds, 1) < 60:
        return f"{seconds:.3g} s"
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s" if minutes < 60 else f"{minutes // 60:,} h {minutes % 60} min"


def _too_fast(clock: NDArray[np.float64], timed: NDArray[np.intp], numbers: NDArray[np.int32]) -> Pace | None:
    """The whole game if it is too fast, or else its fastest stretch if that is."""
    pace = Pace(int(numbers[timed[0]]), len(clock), float(clock[-1]))
    if pace.moves <= FASTEST_HAND * pace.seconds and pace.moves > _PACE_MOVES:
        spans = clock[_PACE_MOVES:] - clock[:-_PACE_MOVES]
        fastest = int(spans.argmin())
        pace = Pace(int(numbers[timed[fastest + 1]]), _PACE_MOVES, round(float(spans[fastest]), 3))
    return pace if pace.moves >= _FEWEST_PACE_MOVES and pace.moves > FASTEST_HAND * pace.seconds else None
