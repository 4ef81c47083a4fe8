"""The command line. A command imports what is heavy only when it runs."""

import gc
import sys

_INTERRUPTED = 130


def main() -> None:
    """Run the `exact2048` command."""
    gc.disable()  # until the imports are done: see `run`
    try:
        from exact2048.cli.program import run  # here, so that Ctrl-C during the imports is as quiet as it is later

        run()
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
