"""How results reach people: a result words itself once, as blocks, and three renderers lay the blocks out.

The renderers are `terminal`, `html` and `plot`. They know blocks, and no result.
"""

from exact2048.show.blocks import (
    Badge,
    Block,
    Caveat,
    Code,
    Columns,
    Figures,
    Heading,
    Jump,
    Link,
    Note,
    Points,
    Section,
    Table,
    Text,
    Tiles,
    Tip,
    Tone,
)
from exact2048.show.charts import Axis, Chart, Series
from exact2048.show.shown import Shown

__all__ = [
    "Axis",
    "Badge",
    "Block",
    "Caveat",
    "Chart",
    "Code",
    "Columns",
    "Figures",
    "Heading",
    "Jump",
    "Link",
    "Note",
    "Points",
    "Section",
    "Series",
    "Shown",
    "Table",
    "Text",
    "Tiles",
    "Tip",
    "Tone",
]
