"""The library's file: opening it, transactions, and what to say when it fails."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Self

from exact2048.errors import InputError
from exact2048.library import schema
from exact2048.text import printable

BUSY_SECONDS = 5.0
CHECKED_BYTES = 32 * 2**20
"""A library up to this size is checked in full when opened. The bound keeps opening quick."""

_LEAST_PAGE_BYTES = 512
_OWNER_ONLY = 0o600
_MOVE_AWAY = "It was left untouched. Restore it from a backup, or move it away to start a new library"


class LibraryError(InputError):
    """The library is damaged, newer, busy or out of room. The action that raised this was not stored."""


class Damage(Exception):
    """Raised inside a transaction by whoever finds contents that make no sense."""


class Database:
    """One connection, which threads take in turns."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.RLock()
        with self._reporting():
            path.parent.mkdir(0o700, parents=True, exist_ok=True)
            with suppress(FileExistsError):
                path.resolve().touch(_OWNER_ONLY, exist_ok=False)
            version = self._inspect()
            self._make_private()
            self._connection = self._connect("rw")
            try:
                self._use_write_ahead_log()
                self._connection.execute("PRAGMA synchronous = FULL")
                self._connection.execute("PRAGMA fullfsync = ON")  # without it, macOS leaves writes in the disk's cache
                if version < len(schema.MIGRATIONS):
                    self._migrate()
            except BaseException:
                self._connection.close()
                raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        """All or nothing. A writer holds the file from its first read, so what it read still stands.

        A transaction inside another is part of it.
        """
        with self._lock, self._reporting():
            if self._connection.in_transaction:
                yield self._connection
                return
            with self._connection as connection:
                connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                self._version(connection)  # a newer program may have migrated the file since it was opened
                yield connection

    def copy(self) -> bytes:
        """The whole library, as a file that opens and merges. The file on disk can lack the moves in its log."""
        with self.transaction() as connection:
            return connection.serialize()

    def fold_log(self) -> None:
        """Move the latest changes from SQLite's log into the file, so that the file alone holds everything."""
        with self._lock, self._reporting():
            self._connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def _make_private(self) -> None:
        """SQLite gives a new log the file's mode, but one that is left over has its own."""
        for suffix in ("", "-wal", "-shm"):
            with suppress(OSError):  # there is no log, or the disk keeps no modes
                file = Path(f"{self.path.resolve()}{suffix}")
                file.chmod(file.stat().st_mode & _OWNER_ONLY)

    def _connect(self, mode: str) -> sqlite3.Connection:
        uri = f"{without_host(self.path.absolute().as_uri())}?mode={mode}"
        connection = sqlite3.connect(uri, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False, uri=True)
        connection.row_factory = sqlite3.Row
        return connection

    def _inspect(self) -> int:
        """The version of a sound library, found without changing a byte."""
        # Closing a writable connection folds a left-over log into the file; a read-only one leaves a new log behind.
        mode = "ro" if Path(f"{self.path}-wal").exists() else "rw"
        with closing(self._connect(mode)) as connection:
            connection.execute("BEGIN")
            version = self._version(connection)
            size = self.path.stat().st_size
            if size % _LEAST_PAGE_BYTES:  # SQLite would pad a cut page, and overwrite a file of one byte
                raise Damage("its length is not a whole number of pages")
            if size <= CHECKED_BYTES and connection.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                raise Damage("it fails SQLite's own check")
            return version

    def _version(self, connection: sqlite3.Connection) -> int:
        owner = connection.execute("PRAGMA application_id").fetchone()[0]
        version: int = connection.execute("PRAGMA user_version").fetchone()[0]
        known = len(schema.MIGRATIONS)
        if version > known:
            cause = f"a newer exact2048 wrote it (library version {version}; this one reads up to {known})"
            raise LibraryError(str(self.path), cause, "It was left untouched. Upgrade exact2048")
        ours = owner == schema.APPLICATION_ID and version > 0
        if not ours and (version or connection.execute("SELECT 1 FROM sqlite_master").fetchone()):
            raise LibraryError(str(self.path), "it is a database, but not a library of games", _MOVE_AWAY)
        return version

    def _use_write_ahead_log(self) -> None:
        """SQLite does not wait for this switch when two processes make it at once, so we do."""
        deadline = time.monotonic() + BUSY_SECONDS
        while True:
            try:
                self._connection.execute("PRAGMA journal_mode = WAL")
                return
            except sqlite3.OperationalError as error:
                if _code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)

    def _migrate(self) -> None:
        with self.transaction(write=True) as connection:
            for step in schema.MIGRATIONS[self._version(connection) :]:
                for statement in step:
                    connection.execute(statement)
            connection.execute(f"PRAGMA user_version = {len(schema.MIGRATIONS)}")

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.ProgrammingError:
            raise
        except (sqlite3.DatabaseError, OSError, UnicodeDecodeError, Damage) as error:
            raise LibraryError(str(self.path), *_explain(error)) from error


def without_host(uri: str) -> str:
    """SQLite refuses a host in a file's address, but takes a Windows share as part of the path.

    >>> without_host("file://server/share/games"), without_host("file:///C:/games")
    ('file:////server/share/games', 'file:///C:/games')
    """
    return uri if uri.startswith("file:///") else uri.replace("file://", "file:////", 1)


def _code(error: Exception) -> int:
    """SQLite's primary result code, or 0 if the error has none."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _explain(error: Exception) -> tuple[str, str]:
    """A cause and a remedy."""
    code = _code(error)
    if code == sqlite3.SQLITE_FULL:
        return "the disk is full, so this was not stored", "Free some space and try again; earlier moves are safe"
    if code == sqlite3.SQLITE_IOERR:
        cause = "the disk is full or failing, so this was not stored"
        return cause, "Free some space or check the disk, and try again"
    if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_PROTOCOL):
        return f"another program has held it for {BUSY_SECONDS:g} seconds", "Close that program and try again"
    if isinstance(error, OSError) or code in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_PERM):
        cause = f"it cannot be opened for writing ({getattr(error, 'strerror', error)})"
        return cause, "Check that its folder may be written to and has room, or set EXACT2048_HOME to another"
    if isinstance(error, UnicodeDecodeError):  # SQLite's own message quotes the damaged bytes
        return "the library is damaged (its list of tables cannot be read)", _MOVE_AWAY
    return f"the library is damaged ({printable(str(error))})", _MOVE_AWAY
