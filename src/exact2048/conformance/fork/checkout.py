"""Which commit a folder holds, and which of its files differ from that commit."""

import os
import re
import subprocess
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

_REMOTE = re.compile(
    r"(?:\w+://)?(?:[^/]*@)?(?P<host>[\w-]+(?:\.[\w-]+)+)(?::\d+/|[:/])/*(?P<name>[^?#]+?)(?:\.git)?/*"
)
_FILE_PAGES = {"github.com": "blob", "gitlab.com": "-/blob", "codeberg.org": "src/commit"}


@dataclass(frozen=True, slots=True)
class Checkout:
    commit: str | None = None
    repository: str | None = None
    """`owner/name` on GitHub, and with the host before it elsewhere."""
    url: str | None = None
    changed_files: tuple[str, ...] = ()
    """Those under the folder that are not as the commit has them, new ones included."""
    files_url: str | None = None

    def line_url(self, file: str, line: int) -> str | None:
        """Only a file that is as the commit has it can be cited at that commit."""
        if self.files_url is None or file in self.changed_files or file.startswith("../"):
            return None
        return f"{self.files_url}{quote(file)}#L{line}"

    @property
    def sentence(self) -> str:
        if self.commit is None:
            return "The game's files are not in a Git commit, so the lines below can be cited only as they are today."
        found = f"It is at commit {self.commit}" + (f" of {self.repository}" if self.repository else "")
        if not self.changed_files:
            return f"{found}, with no file changed."
        more = f" and {len(self.changed_files) - 20:,} more" if len(self.changed_files) > 20 else ""
        return f"{found}, but these files differ from that commit: {', '.join(self.changed_files[:20])}{more}."


def read_checkout(folder: Path, scripts: Collection[str]) -> Checkout:
    """A folder inside some repository has that one's commit only if the commit holds one of its `scripts`."""

    def git(*arguments: str) -> str:
        environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        command = ["git", "--no-optional-locks", "-c", "core.fsmonitor=", "-C", str(folder), *arguments]
        try:
            done = subprocess.run(command, capture_output=True, env=environment, timeout=60, check=True)
        except (OSError, subprocess.SubprocessError):
            return ""
        return done.stdout.decode(errors="replace").rstrip("\n\0")

    committed = set(git("ls-tree", "-rz", "--name-only", "HEAD").split("\0"))
    commit, prefix = git("rev-parse", "--verify", "HEAD"), git("rev-parse", "--show-prefix")
    if not commit or (prefix and committed.isdisjoint(scripts)):
        return Checkout()
    entries = git("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--", ".").split("\0")
    changed = {entry[3:].removeprefix(prefix) for entry in entries if entry}
    changed.update(script for script in scripts if script not in committed and not script.startswith("../"))

    remotes = git("remote").split()
    remote = "origin" if "origin" in remotes else next(iter(remotes), "origin")
    address = _REMOTE.fullmatch(git("config", "--get", f"remote.{remote}.url"))
    if address is None:
        return Checkout(commit, changed_files=tuple(sorted(changed)))
    host, name = address["host"].lower(), address["name"]
    url = f"https://{host}/{quote(name)}"
    branches = ("for-each-ref", "--count=1", f"refs/remotes/{remote}")
    is_unpublished = git(*branches) and not git(*branches, "--contains", commit)
    files = None if is_unpublished or host not in _FILE_PAGES else f"{url}/{_FILE_PAGES[host]}/{commit}/{quote(prefix)}"
    return Checkout(commit, name if host == "github.com" else f"{host}/{name}", url, tuple(sorted(changed)), files)
