"""The rule of certainty, which every reader passes through: an accusation must be earned.

A reading is *stated* if the format defines it, or the user typed or confirmed it. Otherwise it is *inferred*, and
lists its guesses. A stated reading that fails is accused. An inferred one is accused only if the rest of the input
vouches for every guess, and no other ordinary reading fits. Anything else is a question.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Generic, Self, TypeVar

from exact2048.errors import InputError

Content = TypeVar("Content")
Other = TypeVar("Other")
Result = TypeVar("Result")

STATED = ()
"""The guesses of a stated reading."""
COVERED = "The question about the whole table covers this row."


class Question(InputError):
    """Asked in place of an accusation. It says what did not fit, what was guessed, and how to state it."""

    guessed = ""
    """That part of the cause which tells what was guessed."""


@dataclass(frozen=True, slots=True)
class Guess(Generic[Content]):
    """One thing that a reader inferred. Unless it is `vouched` for, it accuses nobody."""

    answer: InputError | str
    """What was guessed, and how to state it. Or, where another reading is safe to take, the remark that it was."""
    vouched: bool = False
    """Whether the rest of the input bears it out."""
    others: Iterable[Content] = ()
    """The other ordinary readings."""

    @classmethod
    def unless(cls, answer: InputError | str, *others: Content) -> Self:
        """A guess that stands unless one of `others` fits."""
        return cls(answer, True, others)

    def map(self, change: Callable[[Content], Other]) -> "Guess[Other]":
        """With each other reading changed, or left out where `change` cannot read it."""

        def changed() -> Iterable[Other]:
            for other in self.others:
                with suppress(InputError):
                    yield change(other)

        return Guess(self.answer, self.vouched, changed())


@dataclass(frozen=True, slots=True)
class Reading(Generic[Content]):
    content: Content
    guesses: Iterable[Guess[Content]]
    """`STATED` if there are none. They are looked at only if the content fails, so a generator saves the work."""
    remarks: tuple[str, ...] = ()
    """What the user should know about how the input was read, whatever the verdict."""

    def settle(
        self, judge: Callable[[Content], Result], misfit: Callable[[Result], str]
    ) -> tuple[Result, tuple[str, ...]]:
        """The result, and the remarks on it. `misfit` gives the sentence that accuses a result, or nothing.

        >>> odd = lambda number: "It is odd." if number % 2 else ""
        >>> Reading(21, STATED).settle(int, odd)
        (21, ())
        >>> footnote = InputError("score", "1 may be a note", "Drop it")
        >>> Reading(21, [Guess.unless(footnote, 2)]).settle(int, odd)
        Traceback (most recent call last):
        exact2048.records.certainty.Question: score: as read, it does not fit. It is odd. But 1 may be a note. Drop it.
        """
        result = judge(self.content)
        fault = misfit(result)
        for guess in self.guesses if fault else ():
            fitting = next((other for other in guess.map(judge).others if not misfit(other)), None)
            if isinstance(answer := guess.answer, str):
                if fitting is not None:
                    return fitting, (*self.remarks, answer)
            elif fitting is not None or not guess.vouched:
                question = Question(
                    answer.place, f"as read, it does not fit. {fault} But {answer.cause}", answer.remedy
                )
                question.guessed = answer.cause
                raise question
        return result, self.remarks
