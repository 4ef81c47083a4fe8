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
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from subprocess import PIPE
from typing import IO, Any

import msgspec

from exact2048.conformance.protocol import Misbehaviour, Request
from exact2048.text import quoted

MAX_REPLY_BYTES = 2**20
_SUPERVISOR = Path(__file__).with_name("supervisor.py")
_STDERR_BYTES, _STDERR_LINES = 4000, 20
_GRACE_SECONDS, _WATCH_SECONDS = 1.0, 0.05
_SLOW = "Look for an endless loop, and end each reply with a newline and flush it. If it is only slow, raise --timeout"
_ONE_LINE = "Print one line of JSON for each request, and anything else to standard error"


class Process(AbstractContextManager["Process"]):
    """Runs `command` under supervisor.py, through the shell if it is text.

    Leaving the `with` block ends it and all that it started. After `stop`, the next request starts it again.
    """

    def __init__(
        self, command: str | Sequence[str], timeout: float, startup: float, *, with_environment: bool = True
    ) -> None:
        # On Windows, no program starts without SYSTEMROOT.
        bare = {name: value for name, value in os.environ.items() if name == "SYSTEMROOT"}
        order = json.dumps([command, None if with_environment else bare])
        self._command = [sys.executable, "-I", "-S", str(_SUPERVISOR), str(os.getpid()), order]
        self._timeout, self._startup = timeout, startup
        self.run: _Run | None = None

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        try:
            if self.run and error is None:
                self.run.stdin.close()
                self.run.exit_status()  # time to finish by itself, and so to write a coverage file or a log
        finally:
            self.stop()

    def answer(self, request: Request) -> Any:
        reply = self.exchange(json.dumps(request).encode() + b"\n")
        if self.run and self.run.unread.strip():
            extra = quoted(self.run.unread.decode(errors="replace").strip().splitlines()[0], 120)
            raise Misbehaviour(f"it printed more than one line for a request; the next was {extra}", _ONE_LINE)
        return reply

    def exchange(self, request: bytes, timeouts: int = 1) -> Any:
        """Write a request, if there is one, and read the next line."""
        seconds = timeouts * (self._timeout if self.run else self._startup)
        run = self.run = self.run or _Run(self._command)
        line = run.exchange(request, seconds)
        with suppress(ValueError, RecursionError):
            return msgspec.json.decode(line)
        text = line.decode("utf-8-sig", "replace").strip()
        with suppress(ValueError, RecursionError):  # slower, but it puts up with NaN and with broken characters
            return json.loads(text)
        raise Misbehaviour(f"it printed something other than JSON: {quoted(text, 120)}", _ONE_LINE)

    def stop(self) -> str:
        """End it, and return the last of what it wrote to standard error."""
        run, self.run = self.run, None
        lines = run.end().decode(errors="replace").expandtabs(4).strip("\r\n").splitlines() if run else []
        return "\n".join(lines[-_STDERR_LINES:])


class _Run(subprocess.Popen[bytes]):
    """One start of the command."""

    stdin: IO[bytes]
    stdout: IO[bytes]

    def __init__(self, command: list[str]) -> None:
        super().__init__(command, bufsize=0, stdin=PIPE, stdout=PIPE, stderr=PIPE, start_new_session=True)
        self.unread, self._errors, self._deadline, self._overdue = b"", b"", math.inf, False
        self._error_reader = threading.Thread(target=self._read_errors, args=[self.stderr], daemon=True)
        self._error_reader.start()
        threading.Thread(target=self._watch, daemon=True).start()

    def exchange(self, request: bytes, seconds: float) -> bytes:
        self._deadline = time.monotonic() + seconds
        with suppress(OSError):  # it has gone, and what it printed before says more than this does
            self.stdin.write(request)
        if self._overdue:
            raise Misbehaviour("it replies without reading its standard input", _ONE_LINE)
        while b"\n" not in (begun := self.unread.lstrip()):
            if len(self.unread) > MAX_REPLY_BYTES:
                raise Misbehaviour(f"it printed more than {MAX_REPLY_BYTES:,} bytes without ending a reply", _ONE_LINE)
            chunk = self.stdout.read(2**16)
            if self._overdue:
                unended = f", only the unended line {quoted(begun.decode(errors='replace'))}" if begun else ""
                raise Misbehaviour(f"it gave no reply within {seconds:g} s{unended}", _SLOW)
            if not chunk and not begun:
                raise Misbehaviour(self._ending(), "Keep it running until its standard input ends", crashed=True)
            self.unread += chunk or b"\n"
        line, _, self.unread = begun.partition(b"\n")
        self._deadline = math.inf
        return line

    def exit_status(self) -> int | None:
        with suppress(subprocess.TimeoutExpired):
            return self.wait(_GRACE_SECONDS)
        return None

    def end(self) -> bytes:
        self.terminate()
        self.wait()
        self.stdin.close()
        self.stdout.close()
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
        while self.returncode is None and time.monotonic() < self._deadline:
            time.sleep(_WATCH_SECONDS)
        self._overdue = self.returncode is None
        self.terminate()
