"""The static site on a plain file server, in a subfolder, on a free loopback port."""

import threading

from exact2048.web.site.preview import QuietHandler, file_server

SUBFOLDER = "/some/2048"


class Host:
    """`requests` lists the paths that were asked for. Those that hold any text in `broken` get no answer."""

    def __init__(self, folder):
        host = self
        self.folder, self.requests, self.broken = folder, [], []

        class Handler(QuietHandler):
            def do_GET(self):
                host.requests.append(self.path)
                if any(text in self.path for text in host.broken):
                    return None
                if not self.path.startswith(f"{SUBFOLDER}/"):
                    return self.send_error(404)
                self.directory, self.path = str(host.folder), self.path.removeprefix(SUBFOLDER)
                del self.headers["If-Modified-Since"]  # a test may go back to an older folder
                return super().do_GET()

            def end_headers(self):
                self.send_header("Cache-Control", "no-cache")  # so that only the service worker can answer offline
                super().end_headers()

        self._server = file_server(folder, 0, Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}{SUBFOLDER}"
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def go_offline(self):
        self.broken.append("/")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
