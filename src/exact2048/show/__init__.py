"""How results reach people: a result words itself once, as blocks, and three renderers lay the blocks out.

The renderers are `terminal`, `html` and `plot`. They know blocks, and no result.
"""

from exact2048.show.blocks import *  # noqa: F403
from exact2048.show.charts import *  # noqa: F403
from exact2048.show.shown import *  # noqa: F403
