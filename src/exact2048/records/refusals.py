"""The three reasons why a file is not read: it is damaged, it is unsupported, or it is past a limit."""

from collections.abc import Iterator
from contextlib import contextmanager

from exact2048.errors import InputError
from exact2048.records.record import Record
from exact2048.rules.limits import MAX_RECORD_MOVES, Size

MOST = {"undos": 1_000_000, "checkpoints": 100_000}
_GET_A_COPY = "The file is damaged or cut short: get a fresh copy, unedited"


class DamagedMove(InputError):
    """A replay with a move that no record can hold, such as a spawn of 8."""

    record: Record | None = None
    """The moves before it."""


def damaged_move(cause: str, place: str, before: Record | None = None) -> DamagedMove:
    error = DamagedMove(place, cause, _GET_A_COPY)
    error.record = before
    return error


def damaged(cause: str, place: str = "") -> InputError:
    return InputError(place, cause, _GET_A_COPY)


def unsupported(what: str, place: str = "") -> InputError:
    return InputError(place, f"{what} is not supported", "Only games under the original's rule can be read")


def past_limit(most: int, things: str) -> InputError:
    return InputError("", f"it holds more than the limit of {most:,} {things}", "Give a smaller file")


def check_count(count: int, most: int = MAX_RECORD_MOVES, things: str = "moves") -> None:
    if count > most:
        raise past_limit(most, things)


def check_checkpoints(count: int, size: Size) -> None:
    """A board of more than 16 cells may have fewer."""
    check_count(count, MOST["checkpoints"] * 16 // max(16, size[0] * size[1]), "checkpoints")


def check_spawns(record: Record) -> Record:
    """`record`, unless a spawn in it is one that no record can hold."""
    on_board = len(record.cells) - len(record.cells.lstrip(bytes(range(record.size[0] * record.size[1]))))
    sound = min(on_board, len(record.fours) - len(record.fours.lstrip(b"\0\1")))
    if sound < len(record.cells):
        cause = "the spawn is " + ("off the board" if sound == on_board else "neither a 2 nor a 4")
        raise damaged_move(cause, f"move {sound + 1:,}", record.first(sound))
    return record


def cannot_hold(target: str, what: str) -> InputError:
    return InputError(target, f"this format cannot hold {what}", "Write the format exact2048, which holds any game")


@contextmanager
def within(name: str) -> Iterator[None]:
    """Put `name` before the place of any InputError."""
    try:
        yield
    except InputError as error:
        error.place = f"{name}, {error.place}" if error.place else name
        error.args = (error.place, *error.args[1:])
        raise
