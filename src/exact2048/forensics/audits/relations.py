"""What games show only side by side: duplicates and branches."""

from collections.abc import Iterable, Iterator
from contextlib import closing

from exact2048.forensics.audits.pools import Pools
from exact2048.forensics.audits.results import Audit, Branch, Kind
from exact2048.forensics.fairness.duplicates import Duplicates, Match


def with_relations(results: Iterable[Audit], files: int, alpha: float, pools: Pools | None) -> Iterator[Audit]:
    """`results`, each marked if it repeats an earlier one. All go to `pools` on the way.

    A game can come twice, as a file and in a row that names it. It is then one game, and both get its mark.
    """
    matches: dict[str, Match | None] = {}
    first_rows: dict[str, str] = {}
    with closing(Duplicates(alpha, expected_games=files)) as index:
        for result in results:
            origin, match = result.origin, None
            name = origin.named_file
            if result.recorded_moves is not None:
                name = name or result.place
                if name not in matches:
                    matches[name] = index.add(name, result.fingerprint) if result.fingerprint else None
                match = matches[name]
            if pools:
                pools.add(result, match)
            shown = origin.named_file and not origin.hidden
            if shown and name and (first := first_rows.setdefault(name, result.place)) != result.place:
                yield result.adding(Kind.RELATION, f"This row names the same file as {first}.", duplicate_of=first)
            elif match and match.duplicate:
                yield result.adding(Kind.RELATION, match.sentence, duplicate_of=match.other)
            elif match:
                yield result.adding(Kind.RELATION, match.sentence, branch=Branch(match.other, match.shared_moves + 1))
            else:
                yield result
