"""Where is each rule decided: in the original, or in a checkout of a fork?"""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from exact2048.rules.behaviours import BEHAVIOURS, CAVEAT, COMMIT, MYTHS, REPOSITORY, Behaviour, Myth

if TYPE_CHECKING:
    from exact2048.conformance.fork.findings import ForkRules
    from exact2048.conformance.judging.trial import Progress


@dataclass(frozen=True, slots=True)
class OriginalRules:
    repository: str
    commit: str
    behaviours: tuple[Behaviour, ...]
    myths: tuple[Myth, ...]
    caveat: str

    @property
    def introduction(self) -> str:
        return (
            f"The authority is the original game, {self.repository}, at commit {self.commit}. exact2048 is a rebuild "
            "from its behaviour. A spawn is a new tile, and a draw is one random number from 0 up to 1. The recorded "
            "games named below were played through the original's own JavaScript, with draws that we chose."
        )

    def as_json(self) -> dict[str, Any]:
        def entry(item: Behaviour | Myth) -> dict[str, Any]:
            return {**item._asdict(), "sources": [{**source._asdict(), "url": source.url} for source in item.sources]}

        return {
            "repository": self.repository,
            "commit": self.commit,
            "behaviours": [entry(behaviour) for behaviour in self.behaviours],
            "myths": [entry(myth) for myth in self.myths],
            "caveat": self.caveat,
        }


def original_rules() -> OriginalRules:
    return OriginalRules(REPOSITORY, COMMIT, BEHAVIOURS, MYTHS, CAVEAT)


def fork_rules(
    folder: Path, *, spawns: int = 20_000, seed: int = 0, timeout: float = 10, progress: "Progress | None" = None
) -> "ForkRules":
    """Run the fork in `folder` under Node.js, with your rights, and find the lines that decide each behaviour."""
    from exact2048.conformance.checks import checked_options, quietly
    from exact2048.conformance.fork.examination import examine
    from exact2048.conformance.fork.runner import Fork

    spawns, seed = checked_options(spawns, seed, timeout)
    return examine(Fork(folder, seed, timeout), spawns, progress or quietly)
