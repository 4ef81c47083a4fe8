"""The files that hold solved boards and formations.

Each is a zip archive, so that one part can be read alone and every part has a checksum. `summary.json` has the version,
what was solved, and the results. `Sweep.write` and `formations.storage` describe the other parts.
"""

import json
import logging
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, Self

from exact2048.files import atomic_write, cache_folder, write_error
from exact2048.rules.limits import Size

VERSION = 1
_SUMMARY = "summary.json"
_LOCAL_HEADER = struct.Struct("<26xHH")
"""Before each part of a zip archive. It ends with the lengths of two fields that follow it."""

_log = logging.getLogger("exact2048")


class Damaged(Exception):
    """The file is not a whole table of the version and subject that were asked for."""


class TableFile(NamedTuple):
    """A table's file as it is now. What has been read and checked is remembered under this, until the file changes."""

    path: Path
    header: str
    """The version and the subject, as JSON."""
    stamp: tuple[int, int, int] | None
    """None if there is no such file."""

    @classmethod
    def named(cls, name: str, **subject: Any) -> Self:
        path, stamp = tables_folder() / f"{name}.v{VERSION}.zip", None
        with suppress(OSError):
            facts = path.stat()
            stamp = facts.st_ino, facts.st_size, facts.st_ctime_ns
        return cls(path, json.dumps({"version": VERSION, **subject}), stamp)

    @contextmanager
    def writing(self, results: dict[str, Any]) -> Iterator[zipfile.ZipFile]:
        """The file appears only when it is whole."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise write_error(self.path, error) from error
        with atomic_write(self.path, overwrite=True) as stream, zipfile.ZipFile(stream, "w") as archive:
            archive.writestr(_SUMMARY, json.dumps(json.loads(self.header) | {"results": results}))
            yield archive

    def checked_results(self) -> dict[str, Any] | None:
        """The results in a table that is there and whole. This reads all of it."""
        if not self.stamp:
            return None
        try:
            _parts(self)
            with _reading(), zipfile.ZipFile(self.path) as archive:
                if archive.testzip() is not None:
                    raise Damaged
                return dict(json.loads(archive.read(_SUMMARY))["results"])
        except Damaged:
            _log.warning("The table %s is damaged, so it is being built again. That can take minutes.", self.path)
            return None


def read_part(table: TableFile, name: str) -> tuple[bytes, int]:
    """A part that has passed its checksum, and where it begins in the file. Anything else raises Damaged."""
    with _reading(), table.path.open("rb") as stream:
        # The archive's list of parts is read only once, so this does what a ZipFile would do with one entry of it.
        part = _parts(table)[name]
        stream.seek(part.header_offset)
        start = part.header_offset + _LOCAL_HEADER.size + sum(_LOCAL_HEADER.unpack(stream.read(_LOCAL_HEADER.size)))
        stream.seek(start)
        data = stream.read(part.compress_size)
        data = zlib.decompress(data, -zlib.MAX_WBITS) if part.compress_type else data
        if zlib.crc32(data) != part.CRC:
            raise Damaged
    return data, start


@lru_cache(maxsize=16)
def _parts(table: TableFile) -> dict[str, zipfile.ZipInfo]:
    with _reading(), zipfile.ZipFile(table.path) as archive:
        summary = json.loads(archive.read(_SUMMARY))
        if summary != json.loads(table.header) | {"results": summary["results"]}:
            raise Damaged
        return {part.filename: part for part in archive.infolist()}


def tables_folder() -> Path:
    return cache_folder() / "solved"


def board_table(size: Size) -> TableFile:
    """A board and its transpose share a table, which has the one with fewer rows."""
    return TableFile.named(f"{min(size)}x{max(size)}", size=sorted(size))


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # a wrong byte makes zipfile and its codecs raise errors of a dozen kinds
        raise Damaged from error
