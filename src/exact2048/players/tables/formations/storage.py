"""A formation's table on disk, in the kind of file that `players.tables.files` describes.

A layer's afterstates, in the order of `numbering`, are cut into blocks. The part `M.B` holds block B of mass M: a bit
for each board, set if its chance is above 0, and then those chances as little-endian float32.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from zipfile import ZipFile

import numpy as np

from exact2048.errors import InputError
from exact2048.players.tables.files import TableFile, read_part, tables_folder
from exact2048.players.tables.formations.numbering import Array
from exact2048.players.tables.formations.shapes import SLACK, Formation

VERSION = 1
_BLOCK = 2**19


def formation_table(formation: Formation, goal: int) -> TableFile:
    name = f"{formation.name.replace(':', '_')}-{goal}.v{VERSION}.zip"
    subject = {"walls": list(formation.walls), "targets": list(formation.targets), "goal": goal, "slack": SLACK}
    return TableFile(tables_folder() / name, {"version": VERSION, **subject})


def built_tables() -> list[tuple[Formation, int]]:
    """The formations and goals whose tables are there, the largest goals first."""
    found = []
    with suppress(OSError):
        for path in sorted(tables_folder().iterdir()):
            if match := re.fullmatch(rf"(.+)-([0-9]+)\.v{VERSION}\.zip", path.name):
                with suppress(InputError):
                    formation = Formation.parse(match[1].replace("_", ":"))
                    found.append((formation, formation.checked_goal(int(match[2]))))
    return sorted(found, key=lambda table: -table[1])


def write_layer(archive: ZipFile, mass: int, chances: Array, drop_zeros: Callable[[Array, Array], int]) -> None:
    kept = np.empty(_BLOCK, "<f4")
    for block, first in enumerate(range(0, len(chances), _BLOCK)):
        part = chances[first : first + _BLOCK]
        count = drop_zeros(part, kept)
        with archive.open(f"{mass}.{block}", "w") as stream:
            stream.write(np.packbits(part > 0, bitorder="little").data)
            stream.write(kept[:count].data)


def read_chance(archive: ZipFile, mass: int, number: int, layer_length: int) -> float:
    block, place = divmod(number, _BLOCK)
    data = read_part(archive, f"{mass}.{block}")
    bits = int.from_bytes(data[: place // 8 + 1], "little") & (2 << place) - 1
    if not bits >> place:
        return 0.0
    bits_length = -(-min(_BLOCK, layer_length - block * _BLOCK) // 8)
    return float(np.frombuffer(data, "<f4", 1, bits_length + 4 * (bits.bit_count() - 1))[0])
