"""The files that hold solved boards and formations.

Each is a zip archive, so that one part can be read alone and every part has a checksum. `summary.json` has the version,
what was solved, and the results. A solved board has two parts for each mass: `M.keys` has the steps between its sorted
afterstates as little-endian int64, and `M.points` has their values as little-endian float64.
"""

import json
import logging
import os
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from exact2048.files import atomic_write, cache_folder, write_error
from exact2048.kernels.solver.keys import Keys, Values
from exact2048.rules.limits import Size

VERSION = 1
_SUMMARY = "summary.json"

_log = logging.getLogger("exact2048")


class Damaged(Exception):
    """The file is not a whole table of the version and subject that were asked for."""


@dataclass(frozen=True, slots=True)
class TableFile:
    path: Path
    header: dict[str, Any]
    """The version and the subject, as JSON would give them."""

    @property
    def exists(self) -> bool:
        return os.path.isfile(self.path)  # noqa: PTH113  (Path.is_file can raise)

    @contextmanager
    def writing(self, results: dict[str, Any]) -> Iterator[zipfile.ZipFile]:
        """The file appears only when it is whole."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise write_error(self.path, error) from error
        with atomic_write(self.path, overwrite=True) as stream, zipfile.ZipFile(stream, "w") as archive:
            archive.writestr(_SUMMARY, json.dumps(self.header | {"results": results}))
            yield archive

    def open(self) -> zipfile.ZipFile:
        """The archive, for `read_part`. The caller closes it."""
        with _reading(), ExitStack() as stack:
            archive = stack.enter_context(zipfile.ZipFile(self.path))
            summary = json.loads(archive.read(_SUMMARY))
            if summary != self.header | {"results": summary["results"]}:
                raise Damaged
            stack.pop_all()
        return archive

    def checked_results(self) -> dict[str, Any] | None:
        """The results in a table that is there and whole. This reads all of it."""
        if not os.path.lexists(self.path):
            return None
        try:
            with self.open() as archive, _reading():
                if archive.testzip() is not None:
                    raise Damaged
                return dict(json.loads(archive.read(_SUMMARY))["results"])
        except Damaged:
            _log.warning("The table %s is damaged, so it is being built again. That can take minutes.", self.path)
            return None


def read_part(archive: zipfile.ZipFile, name: str) -> bytes:
    """Whatever this returns has passed its checksum. Anything else raises Damaged."""
    with _reading():
        return archive.read(name)


def tables_folder() -> Path:
    return cache_folder() / "solved"


def stored_size(size: Size) -> Size:
    """A board and its transpose share a table."""
    return min(size), max(size)


def board_table(size: Size) -> TableFile:
    return TableFile(tables_folder() / "{}x{}.v{}.zip".format(*size, VERSION), {"version": VERSION, "size": list(size)})


def write_layers(size: Size, results: dict[str, Any], afterstates: dict[int, tuple[Keys, Values]]) -> None:
    with board_table(size).writing(results) as archive:
        for mass, (keys, points) in afterstates.items():
            archive.writestr(f"{mass}.keys", np.diff(keys, prepend=0).astype("<i8").tobytes(), zipfile.ZIP_DEFLATED, 1)
            archive.writestr(f"{mass}.points", points.astype("<f8").tobytes())


def read_layer(archive: zipfile.ZipFile, mass: int) -> tuple[Keys, Values]:
    keys = np.cumsum(np.frombuffer(read_part(archive, f"{mass}.keys"), "<i8"))
    return keys, np.frombuffer(read_part(archive, f"{mass}.points"), "<f8")


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # a wrong byte makes zipfile and its codecs raise errors of a dozen kinds
        raise Damaged from error
