"""Where a fork decides each rule, as a page."""

from exact2048.conformance.fork.findings import CAVEAT, ForkRules
from exact2048.conformance.render import example_lines
from exact2048.reports.pages.rendering import render
from exact2048.rules.behaviours import COMMIT, REPOSITORY


def fork_page(found: ForkRules) -> str:
    original = f"{REPOSITORY} at commit {COMMIT[:7]}"
    return str(render("fork.html", found=found, original=original, caveat=CAVEAT, example_lines=example_lines))
