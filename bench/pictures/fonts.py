"""The openly licensed fonts, from Debian 12, that train the reader and that test it. No family does both.

`python bench/pictures/fonts.py FOLDER` downloads and unpacks them there, without installing them.
"""

# ruff: noqa: SIM905 (a word to a line would fill pages)

import re
import subprocess
import sys
from pathlib import Path

TRAINING = (
    "3270 adf-gillius agave anonymous-pro b612 bebas-neue breip cantarell cherrybomb comfortaa comic-neue compagnon "
    "courier-prime crosextra-caladea dejavu-core dejavu-extra dosis dotgothic16 eurofurence fantasque-sans firacode "
    "freefont-ttf gemunu-libre go hack humor-sans inconsolata inter jetbrains-mono jura klee lato league-mono "
    "league-spartan lemonada liberation2 millimetre monofur monoid mplus nanum ocr-a ocr-b oldstandard open-sans "
    "osifont paratype pc play proggy quicksand roboto-slab roboto-unhinted routed-gothic rufscript sil-andika spleen "
    "terminus tomsontalks tuffy urw-base35 vollkorn wqy-microhei wqy-zenhei yanone-kaffeesatz yusei-magic"
).split()
TESTING = "allerta cabin clear-sans crosextra-carlito hermit karla manrope mononoki national-park oxygen sora".split()
"""Clear Sans is the original's font."""

_UNSUITED = re.compile(r"(?i)ital|obli|thin|hairline|math|D050000L|Symbols|Z003|tamil|variable|\[|ocrb[^.]|(?-i:It?)\.")


def font_files(folder: Path, family: str) -> list[Path]:
    """The upright fonts of one package."""
    found = (path for path in (folder / family).rglob("*.[ot]t[fc]") if not path.is_symlink())
    return sorted({path.name: path for path in sorted(found) if not _UNSUITED.search(path.name)}.values())


def download(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for family in TRAINING + TESTING:
        if not any(folder.glob(f"fonts-{family}_*.deb")):
            subprocess.run(["apt-get", "download", f"fonts-{family}"], cwd=folder, check=True)
        subprocess.run(["dpkg", "-x", next(folder.glob(f"fonts-{family}_*.deb")), folder / family], check=True)


if __name__ == "__main__":
    download(Path(sys.argv[1]))
