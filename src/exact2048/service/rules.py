"""Where is each rule decided: in the original, or in a checkout of a fork?"""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from exact2048.conformance.fork.findings import ForkRules
    from exact2048.conformance.judging.trial import Progress


def fork_rules(
    folder: Path, *, spawns: int = 20_000, seed: int = 0, timeout: float = 10, progress: "Progress | None" = None
) -> "ForkRules":
    """Run the fork in `folder` under Node.js, with your rights, and find the lines that decide each behaviour."""
    from exact2048.conformance.checks import checked_options, quietly
    from exact2048.conformance.fork.examination import examine
    from exact2048.conformance.fork.runner import Fork

    spawns, seed = checked_options(spawns, seed, timeout)
    return examine(Fork(folder, seed, timeout), spawns, progress or quietly)
