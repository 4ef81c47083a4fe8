"""A tree of HTML or SVG elements as plain JSON. A string in it is only ever text, so no user's words become markup."""

from html import escape
from typing import Any

from exact2048.text import printable

Element = list[Any]
"""The tag, a dict of attributes, and then the children."""
Node = Element | str


def element(tag: str, attributes: dict[str, str], *children: Node) -> Element:
    """Empty attributes are left out, and control characters in the children are spelled out."""
    given = {name: value for name, value in attributes.items() if value}
    return [tag, given, *(printable(child) if isinstance(child, str) else child for child in children)]


def markup(node: Node) -> str:
    """
    >>> print(markup(element("p", {"title": 'a "b"'}, "1 < 2")))
    <p title="a &quot;b&quot;">1 &lt; 2</p>
    """
    if isinstance(node, str):
        return escape(node, quote=False)
    tag, attributes, *children = node
    written = "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())
    return f"<{tag}{written}>{''.join(map(markup, children))}</{tag}>"
