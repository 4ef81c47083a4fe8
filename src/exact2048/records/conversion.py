"""Writing a replay in another format, and what that loses."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from exact2048.errors import InputError
from exact2048.records.document import Encoded
from exact2048.records.formats import native, rpl1
from exact2048.records.record import Record
from exact2048.show import Block, Points, Shown, Text
from exact2048.text import counted, quoted

SUFFIXES = {"exact2048": ".json", "verse": ".vrs", "rpl1": ".txt", "rpl1-binary": ".rpl"}
"""Each format that can be written, with the usual ending of its files."""

_NAMES = (
    {name: name for name in SUFFIXES}
    | {suffix.removeprefix("."): name for name, suffix in SUFFIXES.items()}
    | {"native": "exact2048", "2048verse": "verse", "rpl1-text": "rpl1"}
)
_CHOICES = ", ".join(f"{name} ({suffix})" for name, suffix in SUFFIXES.items())
_SIZES_OF_2048_NEXT = ((2, 4), (3, 3), (3, 4), (4, 4))


@dataclass(frozen=True, slots=True, repr=False)
class Conversion(Shown):
    data: bytes
    name: str
    format: str
    moves: int
    losses: tuple[str, ...]
    """What the format cannot hold, each as a noun phrase."""
    warnings: tuple[str, ...]
    """Sentences on what other programs will make of the file."""

    def blocks(self) -> list[Block]:
        return [self.summary(), *self.cautions()]

    def summary(self) -> Block:
        return Text(f"Wrote {counted(self.moves, 'move')}{self.name and f' to {self.name}'} as {self.format}.")

    def cautions(self) -> list[Block]:
        left_out: list[Block] = [Text(f"Left out, since {self.format} cannot hold it:"), Points(self.losses)]
        return [*(left_out if self.losses else ()), *map(Text, self.warnings)]

    def as_json(self) -> dict[str, Any]:
        return {"format": self.format, "moves": self.moves, "losses": self.losses, "warnings": self.warnings}


def format_named(name: str) -> str:
    """The format that a name or a file's ending stands for.

    >>> format_named("RPL1"), format_named("json")
    ('rpl1', 'exact2048')
    """
    if name.lower() not in _NAMES:
        raise InputError("format", f"{quoted(name)} cannot be written", f"Choose from {_CHOICES}")
    return _NAMES[name.lower()]


def format_for(path: Path, named: str | None = None) -> str:
    """The format that was `named`, or else the one that the ending of `path` suggests."""
    if named is None and path.suffix.lower().removeprefix(".") not in _NAMES:
        raise InputError(str(path), "its ending names no format", f"Pass --to with one of {_CHOICES}")
    return format_named(path.suffix.removeprefix(".") if named is None else named)


def encode(record: Record, format: str = "exact2048") -> Encoded:
    """The bytes of a file, and what was left out. Raises InputError where the moves themselves do not fit."""
    from exact2048.records.formats import verse  # which loads NumPy

    writers = native.encode, verse.encode, rpl1.encode_text, rpl1.encode
    return dict(zip(SUFFIXES, writers, strict=True))[format_named(format)](record)


def convert(record: Record, format: str = "exact2048", name: str = "") -> Conversion:
    """`name` is what the file will be called. Raises InputError where the moves themselves do not fit."""
    format = format_named(format)
    data, losses = encode(record, format)
    warnings = []
    if name.lower().endswith(".rpl"):
        warnings.append(
            "2048-next and 2048EndgameTablebase use the ending .rpl for another format, and may misread this file. "
            "For them, write the format rpl1 to a .txt file."
        )
    if format == "verse" and not data.isascii() and data == data.decode("gb18030", "ignore").encode("gb18030"):
        warnings.append(
            "2048EndgameTablebase takes this file's bytes for Chinese text, and so will misread it. "
            "For that program, write the format rpl1."
        )
    if format.startswith("rpl1") and record.start:
        warnings.append("2048-next ignores a custom start, so it will not replay this game correctly.")
    if format.startswith("rpl1") and record.size not in _SIZES_OF_2048_NEXT:
        size = "{}x{}".format(*record.size)
        warnings.append(f"2048-next knows only the sizes 2x4, 3x3, 3x4 and 4x4, and this game is {size}.")
    return Conversion(data, name, format, len(record.standing().directions), losses, tuple(warnings))
