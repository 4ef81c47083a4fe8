"""The page for `compare --report`."""

from collections.abc import Sequence

from exact2048.forensics import Audit, Comparison
from exact2048.reports.pages.rendering import render


def comparison_page(comparison: Comparison, audits: Sequence[Audit] = ()) -> str:
    """The page also shows the `audits` of A and B, by default those that a comparison of files carries."""
    return str(render("comparison.html", comparison=comparison, audits=audits or comparison.audits))
