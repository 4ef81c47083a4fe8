"""Where exact2048 keeps things, and how it writes a file without ever leaving half of one."""

import errno
import os
import secrets
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import platformdirs

from exact2048.errors import InputError

_DRAFT = ".exact2048-{}.tmp"
_NO_ROOM = errno.ENOSPC, errno.EDQUOT, errno.EFBIG
_UNLOCKED_SECONDS = 1
"""A writer holds no lock on its draft in the moments after it opens it and after it closes it."""


def data_folder() -> Path:
    """The folder for saved games. It may not exist yet."""
    home = os.environ.get("EXACT2048_HOME")
    return Path(home).expanduser() if home else platformdirs.user_data_path("exact2048", appauthor=False)


def cache_folder() -> Path:
    """The folder for what can be computed again. It may not exist yet."""
    if os.environ.get("EXACT2048_HOME"):
        return data_folder() / "cache"
    return platformdirs.user_cache_path("exact2048", appauthor=False)


def write_error(path: Path, error: OSError) -> InputError:
    """The message for a file that the system would not let us write."""
    cause = f"cannot be written ({error.strerror or error})"
    return InputError(str(path), cause, "Check that its folder exists, may be written to and has room")


def system_error(error: OSError) -> InputError:
    """The message for an error of the system's that nothing nearer to its cause has explained."""
    place = str(error.filename or "output")
    if error.errno in _NO_ROOM:
        return InputError(place, f"cannot be written ({error.strerror})", "Make room on the disk, or write elsewhere")
    return InputError(place, f"the system refused ({error.strerror or error})", "Put that right, and try again")


def refuse_existing(path: Path) -> None:
    if os.path.lexists(path):
        raise InputError(str(path), "already exists", "Choose another name, or pass --overwrite")


@contextmanager
def atomic_write(path: Path, *, overwrite: bool = False) -> Iterator[BinaryIO]:
    """Write beside `path`, and put the result in its place only when it is whole."""
    if not overwrite:
        refuse_existing(path)
    _remove_abandoned_drafts(path.parent)
    draft = path.parent / _DRAFT.format(secrets.token_hex(6))
    try:
        with draft.open("xb") as stream:
            with suppress(OSError):  # some network disks have no locks, and there no draft counts as abandoned
                _lock(stream)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
            draft.touch()
        if not overwrite:
            refuse_existing(path)
        draft.replace(path)
    except OSError as error:
        raise write_error(path, error) from error
    finally:
        if os.path.lexists(draft):
            draft.unlink()


def _remove_abandoned_drafts(folder: Path) -> None:
    """A process that is killed cannot remove its draft, but the system lets go of its lock."""
    for draft in folder.glob(_DRAFT.format("[0-9a-f]" * 12)):
        with suppress(OSError):
            if time.time() - draft.stat().st_mtime > _UNLOCKED_SECONDS:
                with draft.open("r+b") as stream:
                    _lock(stream)
                draft.unlink()


def _lock(stream: BinaryIO) -> None:
    """Raises OSError if another process has it. Windows needs none, since it will not remove a file that is open."""
    if sys.platform != "win32" and sys.platform != "emscripten":
        import fcntl

        fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
