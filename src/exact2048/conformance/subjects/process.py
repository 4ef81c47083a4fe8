"""A child process that answers requests in JSON Lines, and that may do anything else instead.

Threads read its output, because Windows cannot wait on a pipe with a time limit.
"""

import json
import os
import queue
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
_GRACE_SECONDS = 1.0
_LONG_FACTOR = 12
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
        self.stdin, self.unread, self._errors = process.stdin, b"", b""
        self._chunks: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._writing_until: float | None = None
        self._deaf, self._ended = False, threading.Event()
        self._error_reader = threading.Thread(target=self._read_errors, args=[process.stderr], daemon=True)
        self._error_reader.start()
        threading.Thread(target=self._read_output, args=[process.stdout], daemon=True).start()
        threading.Thread(target=self._watch_writes, daemon=True).start()

    def exchange(self, request: bytes, seconds: float) -> bytes:
        deadline = self._writing_until = time.monotonic() + seconds
        with suppress(OSError):  # it has gone, and what it printed before says more than this does
            self.stdin.write(request)
        self._writing_until = None
        if self._deaf:
            raise BadReply("it replies without reading its standard input", _ONE_LINE)
        while True:
            line, newline, rest = self.unread.lstrip().partition(b"\n")
            if newline:
                self.unread = rest
                return line
            if len(self.unread) > MAX_REPLY_BYTES:
                raise BadReply(f"it printed more than {MAX_REPLY_BYTES:,} bytes without ending a reply", _ONE_LINE)
            try:
                chunk = self._chunks.get(timeout=max(0, deadline - time.monotonic()))
            except queue.Empty:
                begun = f", only the unended line {quoted(line.decode(errors='replace'))}" if line else ""
                remedy = (
                    "Look for an endless loop, and end each reply with a newline and flush it. "
                    "If it is only slow, raise --timeout"
                )
                raise BadReply(f"it gave no reply within {seconds:g} s{begun}", remedy) from None
            if not chunk:
                self._chunks.put(chunk)  # its output stays closed for the next request too
                if not line:
                    raise BadReply(self._ending(), "Keep it running until its standard input ends", crashed=True)
            self.unread += chunk or b"\n"

    def exit_status(self) -> int | None:
        with suppress(subprocess.TimeoutExpired):
            return self._process.wait(_GRACE_SECONDS)
        return None

    def end(self) -> bytes:
        self._ended.set()
        self._process.terminate()
        self._process.wait()
        self.stdin.close()
        self._error_reader.join(_GRACE_SECONDS)
        return self._errors

    def _ending(self) -> str:
        status = self.exit_status()
        if status is None:
            return "it closed its standard output without a reply"
        killed = f" ({signal.strsignal(status - 128)})" if status - 128 in signal.valid_signals() else ""
        return f"it exited with status {status}{killed} without a reply"

    def _read_output(self, pipe: IO[bytes]) -> None:
        with pipe:
            while chunk := pipe.read(2**16):
                self._chunks.put(chunk)
                while self._chunks.qsize() > 16 and not self._ended.wait(0.01):
                    pass  # a flood waits in the pipe, not in our memory
        self._chunks.put(b"")

    def _read_errors(self, pipe: IO[bytes]) -> None:
        with pipe:
            while chunk := pipe.read(2**16):
                self._errors = (self._errors + chunk)[-_STDERR_BYTES:]

    def _watch_writes(self) -> None:
        """A write to a full pipe has no time limit of its own. It ends when the reader does."""
        while not self._ended.wait(_GRACE_SECONDS):
            if (deadline := self._writing_until) and time.monotonic() > deadline:
                self._deaf = True
                self._process.terminate()
