"""The rule that every reader passes through: an accusation needs one clear reading.

A reader gives the reading that it finds most likely, and a `Doubt` for each other ordinary way to read the same input.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from exact2048.errors import InputError

Content = TypeVar("Content")
Result = TypeVar("Result")


@dataclass(frozen=True, slots=True)
class Doubt(Generic[Content]):
    """Another ordinary reading."""

    answer: InputError | str
    """A question for the user, or, where the other reading is safe to take, the remark that says it was taken."""
    other: Content | None = None
    """None if there is nothing to judge, as when the score may simply be missing."""


@dataclass(frozen=True, slots=True)
class Reading(Generic[Content]):
    content: Content
    doubts: tuple[Doubt[Content], ...] = ()
    remarks: tuple[str, ...] = ()
    """What the user should know about how the input was read, whatever the verdict."""

    def settle(
        self, judge: Callable[[Content], Result], accuses: Callable[[Result], bool]
    ) -> tuple[Result, tuple[str, ...]]:
        """The result and the remarks on it. It is an accusation only if every reading gives one.

        >>> reading = Reading(21, (Doubt("The 1 was read as a footnote.", 2),))
        >>> reading.settle(lambda number: number % 2, accuses=bool)
        (0, ('The 1 was read as a footnote.',))
        """
        result = judge(self.content)
        if not accuses(result):
            return result, self.remarks
        for doubt in self.doubts:
            try:
                if doubt.other is not None and accuses(other := judge(doubt.other)):
                    continue
            except InputError:
                continue  # it cannot be judged that way, so it is no reading
            if isinstance(doubt.answer, InputError):
                raise doubt.answer
            return other, (*self.remarks, doubt.answer)
        return result, self.remarks
