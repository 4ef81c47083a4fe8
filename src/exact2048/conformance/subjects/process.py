"""A child process that answers requests in JSON Lines, and that may do anything else instead.

A wait on a pipe has no time limit on Windows. So a thread ends a child whose reply is overdue, which closes the pipe.
"""

import json
import math
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Self

from exact2048.conformance.protocol import LONG_REQUESTS, BadReply, Request
from exact2048.text import quoted

MAX_REPLY_BYTES = 2**20
_STDERR_BYTES, _STDERR_LINES = 4000, 20
_GRACE_SECONDS, _WATCH_SECONDS = 1.0, 0.05
_LONG_FACTOR = 12
_SLOW = "Look for an endless loop, and end each reply with a newline and flush it. If it is only slow, raise --timeout"
_ONE_LINE = "Print one line of JSON for each request, and anything else to standard error"


class Process:
    """Runs `command`, through the shell if it is text. Leaving the `with` block ends it and all that it started.

    After `stop`, the next request starts it again.
    """

    def __init__(
        self, command: str | Sequence[str], timeout: float, startup: float, *, with_environment: bool = True
    ) -> None:
        # On Windows, no program starts without SYSTEMROOT.
        bare = {name: value for name, value in os.environ.items() if name == "SYSTEMROOT"}
        self._order = json.dumps([command, None if with_environment else bare])
        self._timeout, self._startup = timeout, startup
        self._run: _Run | None = None

    @property
    def is_running(self) -> bool:
        return self._run is not None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        try:
            if self._run and error is None:
                self._run.stdin.close()
                self._run.exit_status()  # time to finish by itself, and so to write a coverage file or a log
        finally:
            self.stop()

    def answer(self, request: Request) -> Any:
        seconds = self._timeout if self._run else self._startup
        seconds *= _LONG_FACTOR if request["op"] in LONG_REQUESTS else 1
        run = self._run = self._run or _Run(self._order)
        line = run.exchange(json.dumps(request).encode() + b"\n", seconds)
        text = line.decode("utf-8-sig", "replace").strip()
        try:
            reply = json.loads(text)
        except (ValueError, RecursionError):
            raise BadReply(f"it printed something other than JSON: {quoted(text, 120)}", _ONE_LINE) from None
        if run.unread.strip():
            extra = quoted(run.unread.decode(errors="replace").strip().splitlines()[0], 120)
            raise BadReply(f"it printed more than one line for a request; the next was {extra}", _ONE_LINE)
        return reply

    def stop(self) -> str:
        """End it, and return the last of what it wrote to standard error."""
        run, self._run = self._run, None
        lines = run.end().decode(errors="replace").expandtabs(4).strip("\r\n").splitlines() if run else []
        return "\n".join(lines[-_STDERR_LINES:])


class _Run:
    """One start of the command, under supervisor.py."""

    def __init__(self, order: str) -> None:
        supervisor = [sys.executable, "-I", "-S", str(Path(__file__).with_name("supervisor.py")), str(os.getpid())]
        pipe = subprocess.PIPE
        self._process = process = subprocess.Popen(
            [*supervisor, order], bufsize=0, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
        )
        assert process.stdin and process.stdout and process.stderr
        self.stdin, self._stdout, self.unread, self._errors = process.stdin, process.stdout, b"", b""
        self._deadline, self._overdue = math.inf, False
        self._error_reader = threading.Thread(target=self._read_errors, args=[process.stderr], daemon=True)
        self._error_reader.start()
        threading.Thread(target=self._watch, daemon=True).start()

    def exchange(self, request: bytes, seconds: float) -> bytes:
        self._deadline = time.monotonic() + seconds
        with suppress(OSError):  # it has gone, and what it printed before says more than this does
            self.stdin.write(request)
        if self._overdue:
            raise BadReply("it replies without reading its standard input", _ONE_LINE)
        while b"\n" not in (begun := self.unread.lstrip()):
            if len(self.unread) > MAX_REPLY_BYTES:
                raise BadReply(f"it printed more than {MAX_REPLY_BYTES:,} bytes without ending a reply", _ONE_LINE)
            chunk = self._stdout.read(2**16)
            if self._overdue:
                unended = f", only the unended line {quoted(begun.decode(errors='replace'))}" if begun else ""
                raise BadReply(f"it gave no reply within {seconds:g} s{unended}", _SLOW)
            if not chunk and not begun:
                raise BadReply(self._ending(), "Keep it running until its standard input ends", crashed=True)
            self.unread += chunk or b"\n"
        line, _, self.unread = begun.partition(b"\n")
        self._deadline = math.inf
        return line

    def exit_status(self) -> int | None:
        with suppress(subprocess.TimeoutExpired):
            return self._process.wait(_GRACE_SECONDS)
        return None

    def end(self) -> bytes:
        self._process.terminate()
        self._process.wait()
        self.stdin.close()
        self._stdout.close()
        self._error_reader.join(_GRACE_SECONDS)
        return self._errors

    def _ending(self) -> str:
        status = self.exit_status()
        if status is None:
            return "it closed its standard output without a reply"
        killed = f" ({signal.strsignal(status - 128)})" if status - 128 in signal.valid_signals() else ""
        return f"it exited with status {status}{killed} without a reply"

    def _read_errors(self, pipe: IO[bytes]) -> None:
        with pipe:
            while chunk := pipe.read(2**16):
                self._errors = (self._errors + chunk)[-_STDERR_BYTES:]

    def _watch(self) -> None:
        while self._process.returncode is None and time.monotonic() < self._deadline:
            time.sleep(_WATCH_SECONDS)
        self._overdue = self._process.returncode is None
        self._process.terminate()
