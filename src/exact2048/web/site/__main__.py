"""Build the static site, or look at one that is built."""

import argparse
import sys
from contextlib import suppress
from pathlib import Path

from exact2048.errors import InputError
from exact2048.web.site.build import build
from exact2048.web.site.preview import file_server


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m exact2048.web.site", description=__doc__)
    parser.add_argument("action", choices=["build", "preview"])
    parser.add_argument("folder", type=Path, nargs="?", default=Path("site"), help="by default, site")
    parser.add_argument("--cache", type=Path, default=Path(".cache", "site"), help="where downloads are kept")
    parser.add_argument("--port", type=int, default=2049, help="of the preview; 0 takes any free port")
    options = parser.parse_args()
    try:
        if options.action == "build":
            build(options.folder, options.cache)
            print(f"The site is in {options.folder}.")
        else:
            with file_server(options.folder, options.port) as server, suppress(KeyboardInterrupt):
                print(f"The site is at http://127.0.0.1:{server.server_port}/ (Ctrl-C stops it)", flush=True)
                server.serve_forever()
    except (InputError, OSError) as error:
        print(error, file=sys.stderr)
        sys.exit(2)


if __name__ == "__main__":
    main()
