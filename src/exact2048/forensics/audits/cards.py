"""A case for the Audit page, whose list is written by hand: the words of each card, and what each holds once open."""

from typing import Any

from exact2048.forensics.audits.case import MOST_DETAILED, Case
from exact2048.forensics.audits.pools import PlayerPool
from exact2048.forensics.audits.results import Audit
from exact2048.forensics.audits.summary import label_words
from exact2048.forensics.fairness.pooling import POOL_CAVEAT
from exact2048.records import ROLES, Layout
from exact2048.show import Badge, Caveat, Points, html
from exact2048.text import counted

Json = dict[str, Any]

_USUAL_SIZES = "2x4", "3x3", "3x4", "4x4", "5x5", "6x6", "8x8"


def listing(case: Case) -> Json:
    """The first results come with all that they show. The page asks for another's when it is opened."""
    results = [(number, result) for number, result in case.results().items() if not result.covered]
    columns = dict.fromkeys(name for _, result in results if result.named_file for name in result.notes)
    luck = [case.summary.luck_sentence] if case.summary.tested > 1 else []
    return {
        "total": case.summary.verdicts.total(),
        "counts": case.summary.labels,
        "answer": html.tree([case.heading()]),
        "notes": [*luck, *case.notes, *case.unlisted_note()],
        "label_words": {label: label_words(label, count) for label, count in case.summary.labels.items()},
        "columns": list(columns),
        "tables": [_table(first, first.origin.layout) for first in case.tables.values() if first.origin.layout],
        "pools": [_pool(pool) for pool in case.pools],
        "problem": case.problem and html.with_fields(str(case.problem)),
        "results": [
            _card(result) | {"number": number, "page": opened(result) if place < MOST_DETAILED else None}
            for place, (number, result) in enumerate(results)
        ],
    }


def opened(result: Audit) -> Json:
    """What stands above and below the replay viewer or the picture."""
    above = [Points(result.reasons), *result.figures(board=False)]
    below = [*result.evidence(), *result.other_text(), *map(Caveat, result.caveats)]
    return {"above": html.tree(above), "below": html.tree(below)}


def _card(result: Audit) -> Json:
    source = result.named_file or (result.file if result.row is None and not result.origin.layout else None)
    related = result.duplicate_of or (result.branch and result.branch.of)
    # A link carries a claimed score and board, so it could not show a false top tile or count of moves.
    linkable = source and not (result.mismatch and result.claimed_score in (None, result.score) and result.row)
    points = "" if result.score is None or result.bad_move else counted(result.score, "point")
    return result.as_json() | {
        **_head(result.title, result.badge, next(iter(result.highlights), ""), points),
        "place": result.place,
        "labels": result.labels,
        "text": None if result.origin.hidden else result.as_post(),
        "source": source,
        "related": related,
        "linkable": bool(linkable),
    }


def _pool(pool: PlayerPool) -> Json:
    head = _head(pool.title, pool.badge, pool.result.reasons[0], counted(pool.result.games, "game"))
    return pool.as_json() | head | {"page": html.tree([*pool.body(), Caveat(POOL_CAVEAT)]), "text": pool.as_post()}


def _head(title: str, badge: Badge, gist: str, size: str) -> Json:
    return {"title": title, "badge": [badge.text, badge.tone], "gist": html.with_fields(gist), "size": size}


def _table(first: Audit, layout: Layout) -> Json:
    pickers = []
    for role in ROLES:
        choices = {heading: heading for heading in layout.headings} | {"none": "(no column)"}
        chosen = layout.columns.get(role, "none")
        if len(layout.places.get(role, ())) > 1:
            choices[chosen := ""] = "(several, as read)"
        if role == "size":
            choices |= {size: f"(all are {size})" for size in filter(None, (*_USUAL_SIZES, layout.size))}
            chosen = layout.size if layout.size and chosen == "none" else chosen
        pickers.append({"role": role, "choices": list(choices.items()), "chosen": chosen})
    return {"file": first.file, "sheet": first.sheet, "reading": html.with_fields(first.reading), "pickers": pickers}
