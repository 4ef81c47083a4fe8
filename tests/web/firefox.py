"""Firefox as distributions ship it, driven through its Marionette port. Playwright needs a build of its own."""

import json
import socket
import subprocess
import time

PATIENCE_SECONDS = 240
PREFERENCES = {
    "marionette.port": 0,
    "network.dns.disabled": True,  # so that it can reach nothing but the test's own address
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "ui.prefersReducedMotion": 1,
}


class Firefox:
    def __init__(self, program, profile):
        lines = [f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in PREFERENCES.items()]
        (profile / "user.js").write_text("".join(lines))
        command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
        self._process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self._port = profile / "MarionetteActivePort"

    def __enter__(self):
        try:
            port = _until(lambda: self._port.exists() and self._port.read_text())
            with socket.create_connection(("127.0.0.1", int(port)), PATIENCE_SECONDS) as connection:
                self._stream = connection.makefile("rwb")
            self._receive()
            self.command("NewSession", timeouts={"script": 1000 * PATIENCE_SECONDS})
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self._process.terminate()
        self._process.wait()

    def command(self, name, /, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{name}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._receive()
        assert error is None, error
        return result.get("value") if isinstance(result, dict) else result

    def evaluate(self, function, argument=None):
        """As Playwright's `page.evaluate`, for a function."""
        return self.command("ExecuteScript", script=f"return ({function})(arguments[0])", args=[argument])

    def texts(self, selector):
        return self.evaluate("found => [...document.querySelectorAll(found)].map(node => node.textContent)", selector)

    def wait_for(self, selector, texts=None):
        _until(lambda: self.texts(selector) == texts if texts else self.texts(selector))

    def press(self, direction):
        key = chr(0xE012 + ["left", "up", "right", "down"].index(direction))
        presses = [{"type": "keyDown", "value": key}, {"type": "keyUp", "value": key}]
        self.command("PerformActions", actions=[{"type": "key", "id": "keyboard", "actions": presses}])

    def _receive(self):
        length = b""
        while (byte := self._stream.read(1)) not in b":":
            length += byte
        return json.loads(self._stream.read(int(length)))


def _until(find):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := find()):
        assert time.monotonic() < deadline, "Firefox never got there"
        time.sleep(0.1)
    return found
