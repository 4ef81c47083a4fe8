"""`exact2048 serve`."""

import threading
import webbrowser
from typing import Annotated

import typer

from exact2048.cli.output import warn
from exact2048.library import Library

DEFAULT_PORT = 2048

Port = Annotated[
    int | None,
    typer.Option(min=0, max=65535, help=f"By default {DEFAULT_PORT}, or a free port if that is taken. 0: any."),
]
Host = Annotated[str, typer.Option(metavar="ADDRESS", help="Where to listen. Any but loopback lets others connect.")]
AllowHost = Annotated[list[str] | None, typer.Option(metavar="NAME", help="Answer to this host name too. Repeatable.")]
NoBrowser = Annotated[bool, typer.Option("--no-browser", help="Only print the address.")]


def serve(
    port: Port = None, host: Host = "127.0.0.1", allow_host: AllowHost = None, no_browser: NoBrowser = False
) -> None:
    """Play, experiment and audit in the browser."""
    from exact2048.web import server

    wanted = DEFAULT_PORT if port is None else port
    with Library() as library, server.listen(host, wanted, or_any_port=port is None) as listener:
        if not server.is_private(listener):
            warn(
                f"Warning: listening on {listener.getsockname()[0]}, with no password and no encryption. "
                "Anyone who can reach this machine can play, read and delete your saved games."
            )
        url = server.url_of(listener)
        print(f"exact2048 is at {url} (Ctrl-C stops it)", flush=True)
        if not no_browser:  # in a thread, because a text browser does not return until it is closed
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        server.serve(listener, library, [host, *(allow_host or [])])
