"""Runs a command, and kills all that it started when the command ends, the checker ends, or this is terminated.

    python supervisor.py CHECKER_PID '[COMMAND, ENVIRONMENT]'

Both are JSON, and an environment of null is this process's own. This file is run by its path, and imports only the
standard library.
"""

import ctypes
import json
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

_NOT_RUN, _BY_SIGNAL = 127, 128
"""Exit statuses as a shell gives them."""


def _start() -> subprocess.Popen[bytes]:
    command, environment = json.loads(sys.argv[2])
    group = None if sys.platform == "win32" else 0
    try:
        process = subprocess.Popen(
            command, shell=isinstance(command, str), stdin=0, stdout=1, stderr=2, env=environment, process_group=group
        )
    except OSError as error:
        print(f"{command[0]}: {error.strerror}", file=sys.stderr)
        sys.exit(_NOT_RUN)
    os.closerange(0, 3)
    return process


if sys.platform == "win32":
    _EXTENDED_LIMITS, _KILL_ON_JOB_CLOSE, _SYNCHRONIZE, _FOREVER = 9, 0x2000, 0x100000, -1

    def supervise(checker: int) -> int:
        """This process joins a job, as all its descendants then do. Windows kills them when our handle closes."""
        kernel, handle = ctypes.WinDLL("kernel32"), ctypes.c_void_p
        kernel.CreateJobObjectW.restype = kernel.GetCurrentProcess.restype = kernel.OpenProcess.restype = handle
        job = handle(kernel.CreateJobObjectW(None, None))
        # JOBOBJECT_EXTENDED_LIMIT_INFORMATION has 144 bytes, or 112 with 32 bits. Its flags are the fifth word.
        limits = (ctypes.c_uint32 * (36 if ctypes.sizeof(handle) == 8 else 28))(0, 0, 0, 0, _KILL_ON_JOB_CLOSE)
        kernel.SetInformationJobObject(job, _EXTENDED_LIMITS, limits, ctypes.sizeof(limits))
        kernel.AssignProcessToJobObject(job, handle(kernel.GetCurrentProcess()))

        def watch() -> None:
            if found := kernel.OpenProcess(_SYNCHRONIZE, False, checker):
                kernel.WaitForSingleObject(handle(found), _FOREVER)
                os._exit(1)

        threading.Thread(target=watch, daemon=True).start()
        return ctypes.c_int32(_start().wait()).value

else:
    _PR_SET_CHILD_SUBREAPER = 36

    def supervise(checker: int) -> int:
        if sys.platform == "linux":  # orphans then become ours, even those that left the process group
            ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        stopping: list[int] = []
        signal.signal(signal.SIGTERM, lambda number, _: stopping.append(number))
        process = _start()

        def kill_group() -> None:
            with suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)
            process.kill()

        def watch() -> None:
            while not stopping and os.getppid() == checker:
                time.sleep(0.05)
            kill_group()

        threading.Thread(target=watch, daemon=True).start()
        status = process.wait()
        kill_group()
        while orphans := _kill_children():
            for orphan in orphans:
                os.waitpid(orphan, 0)
        return status if status >= 0 else _BY_SIGNAL - status

    def _kill_children() -> list[int]:
        killed = []
        for folder in Path("/proc").glob("[0-9]*") if sys.platform == "linux" else ():
            with suppress(OSError, IndexError):
                if int((folder / "stat").read_bytes().rpartition(b")")[2].split()[1]) == os.getpid():
                    os.kill(int(folder.name), signal.SIGKILL)
                    killed.append(int(folder.name))
        return killed


if __name__ == "__main__":
    os._exit(supervise(int(sys.argv[1])))
