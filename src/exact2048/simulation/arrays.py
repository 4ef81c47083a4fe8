"""The checks that users' arrays and numbers pass before a kernel may use them."""

import inspect
import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from exact2048.errors import InputError
from exact2048.kernels.vector.stepping import Stepped, Stepper
from exact2048.rules import Direction
from exact2048.rules.limits import MAX_EXPONENT, playable_size, whole_number

Boards = NDArray[np.uint8]

DIRECTIONS = "Use 0 up, 1 right, 2 down or 3 left"
_EXPONENTS = f"Use exponents from 0 (empty) to {MAX_EXPONENT}, not tile values: 1 is a 2, and 11 is a 2048"
_COULD_BE_A_TILE = np.isin(np.arange(MAX_EXPONENT + 1), (0, 2, 4, 8, 16, 32))


def checked_count(value: Any, place: str, least: int = 0, most: int | None = None) -> int:
    """As `whole_number`, but a count may be written as 1e6."""
    whole = isinstance(value, float | np.floating) and float(value).is_integer()
    return whole_number(int(value) if whole else value, place, least, most)


def checked_boards(boards: ArrayLike, place: str = "boards", *, wary: bool = False) -> Boards:
    """Exponents of shape (..., rows, columns), with a warning if they look like tile values.

    A uint8 array is what this package hands out, so it is doubted only if `wary`, and then only if it holds an 8 or
    more: a young game can well have the exponents 2 and 4 alone.
    """
    array = integers(boards, place, _EXPONENTS)
    if array.ndim < 2:
        raise InputError(place, f"the shape is {array.shape}", "Give an array of shape (count, rows, columns)")
    playable_size(array.shape[-2:])
    top = array.max(initial=0)
    if top > MAX_EXPONENT or (array.dtype.kind == "i" and array.min(initial=0) < 0):
        raise outside(array, (array < 0) | (array > MAX_EXPONENT), place, "is out of range", _EXPONENTS)
    doubted = (wary and top >= 8) if array.dtype == np.uint8 else top > 0
    if doubted and _COULD_BE_A_TILE[top] and _COULD_BE_A_TILE[array].all():
        warn(
            f"`{place}` takes exponents, but these look like tile values: the {top} is read as a {2 ** int(top)} tile. "
            "If they are tile values, pass np.array(Board(rows).exponents, np.uint8) instead."
        )
    return array.astype(np.uint8, copy=False)


def checked_step(games: Stepper, directions: ArrayLike, place: str, gain_type: str = "int64") -> Stepped:
    """Step, or refuse and change nothing. The stepper tests the range, which saves a pass in NumPy."""
    array = direction_numbers(directions, games.count, place)
    stepped = games.step(array, gain_type)
    if stepped is None:
        raise outside(array, (array < 0) | (array > max(Direction)), place, "is out of range", DIRECTIONS)
    return stepped


def direction_numbers(directions: ArrayLike, count: int, place: str) -> NDArray[Any]:
    """One integer for each game, from numbers or from words such as "left". Their range is not tested."""
    array = _array(directions, place)
    if array.dtype.kind == "U":
        words, which = np.unique(array, return_inverse=True)
        array = np.array([Direction(word) for word in words.tolist()], np.int64)[which]
    elif array.dtype.kind != "i":
        array = integers(array, place, DIRECTIONS)
    if array.shape != (count,):
        raise InputError(place, f"the shape is {array.shape}", f"Give one for each game: shape ({count},)")
    return array


def checked_mask(mask: ArrayLike, count: int, place: str) -> NDArray[np.bool_]:
    array = np.asarray(mask)
    if array.dtype != np.bool_ or array.shape != (count,):
        raise InputError(place, f"it is {array.dtype} of shape {array.shape}", f"Give booleans of shape ({count},)")
    return array


def integers(values: Any, place: str, remedy: str) -> NDArray[Any]:
    array = _array(values, place)
    if array.dtype.kind not in "iu":
        if array.size:
            raise InputError(place, f"the type is {array.dtype}, not an integer type", remedy)
        return array.astype(np.uint8)
    return array


def outside(array: NDArray[Any], wrong: NDArray[np.bool_], place: str, fault: str, remedy: str) -> InputError:
    """The error for the first entry that is `wrong`."""
    first = tuple(np.argwhere(wrong)[0].tolist())
    return InputError(f"{place}{list(first)}", f"{array[first]} {fault}", remedy)


def warn(text: str) -> None:
    """A warning that points at the user's own line, however deep in this package and Gymnasium it arises."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] in ("exact2048", "gymnasium"):
        frame, level = frame.f_back, level + 1
    warnings.warn(text, stacklevel=level)


def _array(values: Any, place: str) -> NDArray[Any]:
    try:
        return np.asarray(values)
    except ValueError:
        raise InputError(place, "the rows differ in length", "Give a rectangular array") from None
