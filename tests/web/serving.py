"""`exact2048 serve` in a process of its own, on a free loopback port."""

import os
import re
import signal
import subprocess
import sys

import httpx2


def _as_in_a_terminal():
    """Tests that run in the background or under nohup would hand on that these signals are ignored."""
    for number in signal.SIGINT, signal.SIGHUP:
        signal.signal(number, signal.SIG_DFL)


class Server:
    def __init__(self, home, port=0, python_options=(), stderr=None):
        command = [sys.executable, *python_options, "-m", "exact2048", "serve", "--no-browser", "--port", str(port)]
        environment = os.environ | {"EXACT2048_HOME": str(home)}
        self.home = home
        self.process = subprocess.Popen(
            command,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=stderr,
            text=True,
            start_new_session=True,
            preexec_fn=_as_in_a_terminal if os.name == "posix" else None,
        )
        announcement = self.process.stdout.readline()
        address = re.search(r"http://127\.0\.0\.1:(\d+)", announcement)
        if not address:
            self.kill()
            raise RuntimeError(f"the server did not start: {announcement!r}")
        self.url, self.port = address[0], int(address[1])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        try:
            self.stop()
        finally:
            self.kill()

    def client(self):
        return httpx2.Client(base_url=self.url, timeout=300, trust_env=False)

    def stop(self):
        """As Ctrl-C does. Returns the exit status."""
        self.process.send_signal(signal.SIGINT)
        return self.process.wait(120)

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()
