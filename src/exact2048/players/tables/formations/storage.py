"""A formation's table on disk, in the kind of file that `players.tables.files` describes.

A layer's afterstates, in the order of `numbering`, are cut into blocks. The part `M.B` holds block B of mass M: a bit
for each board, set if its chance is above 0, and then those chances as little-endian float32.
"""

import re
import struct
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from zipfile import ZipFile

import numpy as np

from exact2048.errors import InputError
from exact2048.players.tables.files import VERSION, TableFile, read_part, tables_folder
from exact2048.players.tables.formations.numbering import Array
from exact2048.players.tables.formations.shapes import SLACK, Formation

_BLOCK = 2**19


def formation_table(formation: Formation, goal: int) -> TableFile:
    name = f"{formation.name.replace(':', '_')}-{goal}"
    return TableFile.named(name, walls=formation.walls, targets=formation.targets, goal=goal, slack=SLACK)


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


def read_chances(table: TableFile, mass: int, numbers: list[int], layer_length: int) -> list[float]:
    """The chances of some afterstates of one layer."""
    chances = []
    for number in numbers:
        block, place = divmod(number, _BLOCK)
        bits, counts, start = _index(table, f"{mass}.{block}", min(_BLOCK, layer_length - block * _BLOCK))
        word, bit = bits.item(place // 64), place % 64
        if not word >> bit & 1:
            chances.append(0.0)
            continue
        with table.path.open("rb", buffering=0) as stream:
            stream.seek(start + 4 * (counts.item(place // 64) - (word >> bit).bit_count()))
            chances += struct.unpack("<f", stream.read(4))
    return chances


@lru_cache(maxsize=1024)
def _index(table: TableFile, name: str, length: int) -> tuple[Array, Array, int]:
    """Check a block. Returns its bits as words, how many are set up to each word's end, and where its chances begin."""
    (data, start), size = read_part(table, name), -(-length // 8)
    bits = np.frombuffer(data[:size] + bytes(-size % 8), "<u8")
    return bits, np.bitwise_count(bits).cumsum(dtype=np.int32), start + size
