"""The five verdicts, and the level of chance that parts the first two."""

import math
from collections.abc import Collection, Iterable
from enum import StrEnum
from typing import Any

from exact2048.errors import InputError
from exact2048.rules import Board
from exact2048.show import Badge, Tone
from exact2048.show.numbers import about

DEFAULT_ALPHA = 0.001


class Verdict(StrEnum):
    """From the mildest to the gravest. A question counts as the gravest, so that no cheat can hide behind one."""

    CONSISTENT = "consistent"
    UNLIKELY = "unlikely"
    IMPOSSIBLE = "impossible"
    ILLEGAL = "illegal"
    UNREADABLE = "unreadable"

    @property
    def exit_status(self) -> int:
        return {Verdict.CONSISTENT: 0, Verdict.UNREADABLE: 2}.get(self, 1)


class Untested(StrEnum):
    """What a verdict leaves out, because the input gave no way to test it."""

    SPAWNS = "spawns"
    START = "start"
    SCORE = "score"


def labelled(verdict: str, untested: Iterable[str]) -> str:
    """A verdict as it is shown: never without what it leaves out.

    >>> labelled(Verdict.CONSISTENT, [Untested.SPAWNS, Untested.START]), labelled(Verdict.UNLIKELY, [])
    ('consistent (spawns and start not tested)', 'unlikely')
    """
    *others, last = [*untested] or [""]
    listed = f"{', '.join(others)} and {last}" if others else last
    return f"{verdict} ({listed} not tested)" if listed else str(verdict)


def badge(verdict: Verdict, untested: Collection[str] = ()) -> Badge:
    """A pass that leaves something untested does not get the colour of a pass."""
    tones: dict[Verdict, Tone] = {
        Verdict.CONSISTENT: "doubt" if untested else "good",
        Verdict.UNLIKELY: "doubt",
        Verdict.UNREADABLE: "question",
    }
    return Badge(labelled(verdict, untested), tones.get(verdict, "bad"))


def check_alpha(alpha: float) -> float:
    if not 1e-100 <= alpha < 1:
        raise InputError(
            "alpha", f"{alpha} is not a usable chance", "Use a number from 1e-100 to below 1, such as 0.001"
        )
    return alpha


def fair_games(probability: float, *, at_most: bool = False) -> str:
    """A share of fair games, in words. A bound, `at_most`, is rounded up, so that it stays true.

    >>> fair_games(0.2531), fair_games(1 / 123_456), fair_games(1e-40)
    ('25.3% of fair games', '1 in 120,000 fair games', 'under 1 in a trillion fair games')
    >>> fair_games(0.9999), fair_games(1 / 1999, at_most=True)
    ('over 99.9% of fair games', 'at most 1 in 1,900 fair games')
    """
    if probability < 1e-12:
        return "under 1 in a trillion fair games"
    if 0.999 < probability < 1 and not at_most:
        return "over 99.9% of fair games"
    if probability >= 0.01:
        share = math.ceil(significant(1000 * probability)) / 1000 if at_most else probability
        words = f"{share:.1%} of fair games".replace(".0%", "%")
    else:
        words = f"1 in {about(1 / probability, down=at_most)} fair games"
    return f"at most {words}" if at_most else words


def significant(number: float) -> float:
    """Six digits, so that output does not depend on the last bits of a CPU's `exp` and `log`."""
    return float(f"{number:.6g}")


def facts(result: object, *names: str) -> dict[str, Any]:
    """These attributes of a result, as JSON has them."""

    def plain(value: Any) -> Any:
        if isinstance(value, tuple):
            return list(map(plain, value))
        return str(value) if isinstance(value, Board | StrEnum) else value

    return {name: plain(getattr(result, name)) for name in names}
