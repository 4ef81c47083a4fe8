"""How often pictures are read exactly, left to confirm or to correct, or misread with no doubt raised.

    PYTHONPATH=.:bench python -m pictures.measure read FOLDER...
    PYTHONPATH=.:bench python -m pictures.measure render rendered 2000 FOLDER --original CLONE --fonts FONTS

A folder holds pictures and `expected.json`, which gives each one's `board` and `score`. A picture whose board is
null must be refused. CLONE is a copy of gabrielecirulli/2048, and FONTS is what fonts.py downloads.
"""

import argparse
import io
import json
import time
from collections import Counter
from pathlib import Path

from PIL import Image

from exact2048.records.formats import picture


def small_jpeg(data: bytes) -> bytes:
    """As a chat app passes a picture on: at three quarters of its size, with no side over 1,000, at quality 70."""
    image, stream = Image.fromarray(picture.decode(data)), io.BytesIO()
    scale = min(0.75, 1000 / max(image.size))
    image.resize((round(image.width * scale), round(image.height * scale))).save(stream, "JPEG", quality=70)
    return stream.getvalue()


def outcome(data: bytes, board: str | None, score: int | None) -> str:
    """A misreading counts even where the verdict on it would have been a question."""
    reading = picture.read(data)
    found = str(reading.likeliest), reading.score and reading.score.value
    if reading.doubts:
        return "rightly refused" if not board else "to confirm" if found == (board, score) else "to correct"
    if found != (board, score):
        return "score not found" if found == (board, None) else "misread"
    return "read with the score's help" if "f" in reading.covered else "read"


def measure(folder: Path, small: bool) -> None:
    counts, seconds = Counter(), []
    for name, expected in json.loads((folder / "expected.json").read_text(encoding="utf-8")).items():
        data = (folder / name).read_bytes()
        data = small_jpeg(data) if small else data
        start = time.process_time()
        found = outcome(data, expected["board"], expected["score"])
        seconds.append(time.process_time() - start)
        counts[found] += 1
        if not found.startswith("r"):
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
    reading = commands.add_parser("read")
    reading.add_argument("folders", type=Path, nargs="+")
    reading.add_argument("--small", action="store_true", help="read each picture as a small JPEG")
    rendering = commands.add_parser("render")
    rendering.add_argument("kind", choices=["rendered", "edited", "floating", "ended", "ended-edited"])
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
        measure(folder, options.small)


if __name__ == "__main__":
    main()
