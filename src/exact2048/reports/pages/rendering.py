"""Filling in the templates. Whatever text reaches a page is escaped, and its control characters are spelled out."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from exact2048.forensics.verdict import labelled
from exact2048.reports.pages import charts
from exact2048.reports.pages.geometry import signed, whole
from exact2048.rules.identity import FOUR_COST
from exact2048.text import counted, printable
from exact2048.version import __version__


def render(template: str, **facts: object) -> Markup:
    return Markup(_environment().get_template(template).render(facts))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_as_text,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(whole=whole, signed=signed, counted=counted, power_of_ten=charts.power_of_ten)
    environment.globals.update(charts=charts, version=__version__, four_cost=FOUR_COST)
    environment.globals.update(labelled=labelled)
    return environment


def _as_text(value: object) -> object:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value
