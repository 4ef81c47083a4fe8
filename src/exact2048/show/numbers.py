"""Numbers as people read them. Every front end gets them from here."""

import math
from decimal import ROUND_DOWN, ROUND_HALF_EVEN, Context

from exact2048.text import ten_to


def whole(value: float) -> str:
    return f"{round(value):,}"


def known(value: float | None) -> str | None:
    """For `Figures`, which leaves out what is None."""
    return None if value is None else whole(value)


def signed(value: float) -> str:
    return f"{round(value):+,}" if round(value) else "0"


def percent(share: float) -> str:
    """A share with just the digits that it has, as a tick needs.

    >>> percent(0.25), percent(0.005)
    ('25%', '0.5%')
    """
    return f"{100 * share:.4g}%"


def chance(probability: float, decimals: int = 0) -> str:
    """A chance, which is never rounded to impossible or to certain.

    >>> chance(0.853), chance(0.853, 1), chance(0.9999), chance(0.0001, 1), chance(1)
    ('85%', '85.3%', 'over 99%', 'under 0.1%', '100%')
    """
    least = 10 ** -(decimals + 2)
    if probability in (0, 1):
        return f"{probability:.0%}"
    if probability < least / 2:
        return f"under {least:.{decimals}%}"
    return f"over {1 - least:.{decimals}%}" if probability >= 1 - least / 2 else f"{probability:.{decimals}%}"


def about(value: float, *, down: bool = False) -> str:
    """Two significant digits. Round `down` where the figure is a bound that must stay true.

    >>> about(491_702_519), about(1999, down=True), about(3.162), about(4e15)
    ('490 million', '1,900', '3.2', '10¹⁵')
    """
    if value >= 1e15:
        return ten_to(math.floor(math.log10(value)))
    two_digits = Context(prec=2, rounding=ROUND_DOWN if down else ROUND_HALF_EVEN)
    rounded = float(two_digits.create_decimal(f"{value:.6g}"))  # six, so that no CPU's last bits show
    for unit, name in (1e12, "trillion"), (1e9, "billion"), (1e6, "million"):
        if rounded >= unit:
            return f"{rounded / unit:g} {name}"
    return f"{rounded:,g}"


def power_of_ten(exponent: float) -> str:
    """A number that is given by its logarithm, since it may be too large for a float.

    >>> [power_of_ten(exponent) for exponent in (-2, 0.5, 3.602, 12, 431.7)]
    ['0.01', '3.2', '4,000', '10¹²', '10⁴³¹']
    """
    return about(10**exponent) if -3 <= exponent < 6 else ten_to(math.floor(exponent))
