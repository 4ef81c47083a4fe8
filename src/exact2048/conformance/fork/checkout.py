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
        if self.files_url is None or file in self.changed_files:
            return None
        return f"{self.files_url}{quote(file)}#L{line}"

    def __str__(self) -> str:
        if self.commit is None:
            return "Its files are not in a Git commit, so its lines can be cited only as they are today."
        found = f"It is at commit {self.commit[:12]}" + (f" of {self.repository}" if self.repository else "")
        more = f" and {len(self.changed_files) - 20:,} more" if len(self.changed_files) > 20 else ""
        changed = f"but these files differ from that commit: {', '.join(self.changed_files[:20])}{more}"
        return f"{found}, {changed if self.changed_files else 'with no file changed'}."


def read_checkout(folder: Path, scripts: Collection[str]) -> Checkout:
    """A folder inside some repository has that one's commit only if the commit holds one of its `scripts`."""

    # A repository's own settings can name programs for Git to run: a file monitor, filters, and ways to fetch.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    environment["GIT_ALLOW_PROTOCOL"] = ""
    harmless = ["--no-optional-locks", "-c", "core.fsmonitor="]

    def git(*arguments: str) -> str:
        command = ["git", *harmless, "-C", str(folder), *arguments]
        try:
            done = subprocess.run(command, capture_output=True, env=environment, timeout=60, check=True)
        except (OSError, subprocess.SubprocessError):
            return ""
        return done.stdout.decode(errors="replace").rstrip("\n\0")

    filters = git("config", "--name-only", "--get-regexp", r"^filter\.")
    if "=" in filters:  # it could not be switched off
        return Checkout()
    harmless += (word for key in filters.split("\n") if key for word in ("-c", f"{key}="))
    committed = set(git("ls-tree", "-rz", "--name-only", "HEAD").split("\0"))
    commit, prefix = git("rev-parse", "--verify", "HEAD"), git("rev-parse", "--show-prefix")
    if not commit or (prefix and committed.isdisjoint(scripts)):
        return Checkout()
    status = git("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules", ".")
    changed = {entry[3:].removeprefix(prefix) for entry in status.split("\0") if entry}
    changed.update(script for script in scripts if script not in committed)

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
