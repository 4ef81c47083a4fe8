"""Filling in the templates. Whatever text reaches a page is escaped, and its control characters are spelled out."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from exact2048.forensics.verdict import labelled
from exact2048.text import printable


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
    environment.globals.update(labelled=labelled)
    return environment


def _as_text(value: object) -> object:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value
