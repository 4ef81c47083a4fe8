"""The one page, for the server and for the static site. What never changes, such as the rules, is written into it."""

import mimetypes
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from exact2048.api import Json, limits, table
from exact2048.show import html
from exact2048.show.elements import markup
from exact2048.version import __version__

STATIC = Path(__file__).with_name("static")
CONTENT_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob: data:; connect-src 'self'; "
    "manifest-src 'self'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
)
"""What the page may load: nothing from another host."""

_FOR_SCRIPTS = "method", "pattern", "steps", "long"

SCREENS = {
    "play": "play/view.js",
    "score": "score.js",
    "audit": "audit/view.js",
    "review": "review/view.js",
    "rules": "rules.js",
}
"""A screen has the address `#name`, the markup `templates/name.html` and the styles `static/css/name.css`. Its
script, under `static/js`, exports `enter(parameters)`, and perhaps `leave()`, `press(event)`, `paste(event)` and
`drop(transfer)`."""


def render(static: str = "static", site: Json | None = None) -> str:
    """`static` is the address of the folder of scripts and styles. Only the static site has `site`: its settings."""
    templates = Environment(loader=PackageLoader("exact2048.web"), autoescape=True, undefined=StrictUndefined)
    # Not for boards and charts, whose style attributes the policy forbids. A script must draw those.
    templates.filters["shown"] = lambda blocks: Markup(markup(html.tree(blocks)))
    for topic in table.topics():
        templates.globals.update(getattr(topic, "PAGE", {}))
    return templates.get_template("page.html").render(
        limits=limits,
        policy=CONTENT_POLICY,
        routes=[{name: getattr(route, name) for name in _FOR_SCRIPTS} for route in table.all_routes()],
        screens=SCREENS,
        site=site,
        static=static,
        version=__version__,
    )


def correct_media_types() -> None:
    """Python takes these from Windows' registry, where another program may have set a type that browsers refuse."""
    for suffix, media_type in {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}.items():
        mimetypes.add_type(media_type, suffix)
