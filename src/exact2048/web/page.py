"""The one page. What never changes while the server runs, such as the table of rules, is written into it."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from exact2048.service.api import limits, table

STATIC = Path(__file__).with_name("static")
CONTENT_POLICY = (
    "default-src 'none'; style-src 'self'; img-src 'self' blob: data:; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
)
"""What the page may load, apart from scripts: nothing from another host."""

_FIRST_SHEETS = ["base.css", "controls.css", "board.css", "play.css", "chart.css", "analysis.css"]


@cache
def render() -> str:
    templates = Environment(loader=PackageLoader("exact2048.web"), autoescape=True, undefined=StrictUndefined)
    templates.filters["code_spans"] = code_spans
    for topic in table.topics():
        templates.globals.update(getattr(topic, "PAGE", {}))
    return templates.get_template("page.html").render(limits=limits, static="static", sheets=_stylesheets())


def _stylesheets() -> list[str]:
    """Every one there is. Those that others build on come first, and the rest by name."""
    found = {sheet.name for sheet in (STATIC / "css").glob("*.css")}
    return [name for name in _FIRST_SHEETS if name in found] + sorted(found.difference(_FIRST_SHEETS))


def code_spans(text: str) -> Markup:
    """
    >>> print(code_spans("Run `a < b`."))
    Run <code>a &lt; b</code>.
    """
    parts = enumerate(text.split("`"))
    return Markup().join(Markup("<code>{}</code>").format(part) if number % 2 else part for number, part in parts)
