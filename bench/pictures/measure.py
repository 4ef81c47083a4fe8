"""How often pictures are read exactly, refused, or misread with no doubt raised.

    PYTHONPATH=.:bench python -m pictures.measure read FOLDER...
    PYTHONPATH=.:bench python -m pictures.measure render rendered 2000 FOLDER --original CLONE --fonts FONTS

A folder holds pictures and `expected.json`, which gives each one's `board` and `score`. A picture whose board is
null must be refused. CLONE is a copy of gabrielecirulli/2048, and FONTS is what fonts.py downloads.
"""

import argparse
import json
import time
from collections import Counter
from pathlib import Path

from exact2048.records.formats import picture


def outcome(path: Path, board: str | None, score: int | None) -> str:
    """The identity is not consulted, so a misreading counts even where it would have led to a refusal."""
    reading = picture.read(path.read_bytes())
    if reading.doubts:
        return "refused" if board else "rightly refused"
    return "exact" if (str(reading.board()), reading.score and reading.score.value) == (board, score) else "misread"


def measure(folder: Path) -> None:
    counts, seconds = Counter(), []
    for name, expected in json.loads((folder / "expected.json").read_text(encoding="utf-8")).items():
        start = time.process_time()
        found = outcome(folder / name, expected["board"], expected["score"])
        seconds.append(time.process_time() - start)
        counts[found] += 1
        if found in ("refused", "misread"):
            print(f"  {found}: {name}")
    print(f"{folder}: {dict(counts)}; seconds of CPU: mean {sum(seconds) / len(seconds):.2f}, most {max(seconds):.2f}")


def write(options: argparse.Namespace) -> None:
    from pictures.render import render

    options.folder.mkdir(parents=True, exist_ok=True)
    expected = {}
    for name, data, board, score in render(options.kind, options.count, options.seed, options.original, options.fonts):
        (options.folder / name).write_bytes(data)
        expected[name] = {"board": board, "score": score}
        # Written each time, so that a run that is stopped leaves a usable folder.
        (options.folder / "expected.json").write_text(json.dumps(expected, indent=1), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("read").add_argument("folders", type=Path, nargs="+")
    rendering = commands.add_parser("render")
    rendering.add_argument("kind", choices=["rendered", "edited", "covered", "covered-edited"])
    rendering.add_argument("count", type=int)
    rendering.add_argument("folder", type=Path)
    rendering.add_argument("--original", type=Path, required=True)
    rendering.add_argument("--fonts", type=Path, required=True)
    rendering.add_argument("--seed", type=int, default=2048)
    options = parser.parse_args()
    if options.command == "render":
        write(options)
        return
    for folder in options.folders:
        measure(folder)


if __name__ == "__main__":
    main()
