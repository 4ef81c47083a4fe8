"""Firefox and WebKit as distributions ship them, driven by WebDriver's commands. Playwright needs builds of its own."""

import json
import os
import signal
import socket
import subprocess
import time
from contextlib import ExitStack, suppress

import httpx2

PATIENCE_SECONDS = 240
FIREFOX_PREFERENCES = {
    "marionette.port": 0,
    "network.dns.disabled": True,  # so that it can reach nothing but the test's own address
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "ui.prefersReducedMotion": 1,
}
_BOX_IF_VISIBLE = """(selector) => {
  const found = document.querySelector(selector);
  return found?.checkVisibility() && found.getBoundingClientRect().toJSON();
}"""


class Browser(ExitStack):
    """A subclass has `_start`, and a `command` that takes the names of Firefox's protocol."""

    def __init__(self, program, profile):
        super().__init__()
        self._program, self._profile = program, profile

    def __enter__(self):
        try:
            self._start()
        except BaseException:
            self.close()
            raise
        return self

    def open(self, url):
        """By way of an empty page, so that it always loads. A driver's reload would bypass the offline copy."""
        for address in ["about:blank", url]:
            self.command("Navigate", url=address)

    def evaluate(self, function, argument=None):
        """As Playwright's `page.evaluate`, for a function."""
        return self.command("ExecuteScript", script=f"return ({function})(arguments[0])", args=[argument])

    def texts(self, selector):
        return self.evaluate("found => [...document.querySelectorAll(found)].map(node => node.textContent)", selector)

    def wait_for(self, selector, texts=None):
        """The texts of what matches, once there is any, or once they are `texts`."""
        return until(lambda: (found := self.texts(selector)) == (texts or found) and found, selector)

    def press(self, direction):
        key = chr(0xE012 + ["left", "up", "right", "down"].index(direction))
        presses = [{"type": "keyDown", "value": key}, {"type": "keyUp", "value": key}]
        self.command("PerformActions", actions=[{"type": "key", "id": "keyboard", "actions": presses}])

    def _run(self, *command, **environment):
        """In a process group of its own, all of which is ended on leaving."""
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = subprocess.Popen(command, env=os.environ | environment, start_new_session=True, **quiet)
        self.callback(process.wait)
        self.callback(process.terminate if os.name == "nt" else lambda: os.killpg(process.pid, signal.SIGTERM))


class Firefox(Browser):
    """Through its Marionette port."""

    def command(self, name, /, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{name}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._receive()
        assert error is None, error
        return result.get("value") if isinstance(result, dict) else result

    def _start(self):
        lines = [
            f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in FIREFOX_PREFERENCES.items()
        ]
        (self._profile / "user.js").write_text("".join(lines))
        self._run(self._program, "--headless", "--marionette", "--no-remote", "--profile", self._profile)
        port_file = self._profile / "MarionetteActivePort"
        port = until(lambda: port_file.exists() and port_file.read_text(), "Firefox's port")
        with socket.create_connection(("127.0.0.1", int(port)), PATIENCE_SECONDS) as connection:
            self._stream = self.enter_context(connection.makefile("rwb"))
        self._receive()
        self.command("NewSession", timeouts={"script": 1000 * PATIENCE_SECONDS})

    def _receive(self):
        length = b""
        while (byte := self._stream.read(1)) not in b":":
            length += byte
        return json.loads(self._stream.read(int(length)))


class WebKit(Browser):
    """Safari's engine, through WebKitWebDriver on a virtual screen, in a window of a phone's size."""

    SCALE = 1.15
    """Its window is at least 447 pixels wide. At this scale, the page has 388."""

    def command(self, name, /, **parameters):
        paths = {"Navigate": "url", "ExecuteScript": "execute/sync", "PerformActions": "actions"}
        return self._post(f"{self._session}/{paths.get(name, name)}", parameters)

    def tap(self, selector):
        """Where it is in the window, with no scrolling. The driver's own click does not allow for the scale."""
        box = until(lambda: self.evaluate(_BOX_IF_VISIBLE, selector), selector)
        x, y = (
            round(self.SCALE * (box[start] + box[end]) / 2) for start, end in [("left", "right"), ("top", "bottom")]
        )
        steps = [
            {"type": "pointerMove", "x": x, "y": y},
            *({"type": f"pointer{way}", "button": 0} for way in ("Down", "Up")),
        ]
        self.command("PerformActions", actions=[{"type": "pointer", "id": "mouse", "actions": steps}])

    def choose(self, selector, path):
        """Give a file to a file input."""
        [name] = self.command("element", using="css selector", value=selector).values()
        self.command(f"element/{name}/value", text=str(path))

    def _start(self):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        homes = dict.fromkeys(["XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"], str(self._profile))
        self._run(
            "xvfb-run", "--auto-servernum", self._program, f"--port={port}", GDK_DPI_SCALE=str(self.SCALE), **homes
        )
        client = httpx2.Client(base_url=f"http://127.0.0.1:{port}", timeout=PATIENCE_SECONDS, trust_env=False)
        self._client = self.enter_context(client)
        until(self._is_listening, "WebKitWebDriver")
        wanted = {"alwaysMatch": {"timeouts": {"script": 1000 * PATIENCE_SECONDS}}}
        self._session = f"session/{self._post('session', {'capabilities': wanted})['sessionId']}"
        self.callback(client.delete, self._session)
        self.command("window/rect", width=447, height=900)

    def _is_listening(self):
        with suppress(httpx2.TransportError):
            return self._client.get("status").is_success

    def _post(self, path, parameters):
        response = self._client.post(path, json=parameters)
        assert response.is_success, response.text
        return response.json()["value"]


def until(find, what):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := find()):
        assert time.monotonic() < deadline, f"it never came: {what}"
        time.sleep(0.1)
    return found
