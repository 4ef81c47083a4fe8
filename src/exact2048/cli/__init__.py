"""The command line. A command imports what is heavy only when it runs."""

import sys
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from exact2048.cli.program import app

__all__ = ["app", "main"]

_INTERRUPTED = 130


def main() -> None:
    """Run the `exact2048` command."""
    try:
        from exact2048.cli.program import run  # here, so that Ctrl-C during the imports is as quiet as it is later

        run()
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)


def __getattr__(name: str) -> Any:
    if name != "app":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from exact2048.cli.program import app

    return app
