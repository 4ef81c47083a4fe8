"""Choosing few enough points of a long series for a chart, without hiding how far it went."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

CHART_POINTS = 240


def chart_rows(*series: ArrayLike) -> NDArray[np.int64]:
    """The rows to draw of some series of equal length, in order: about CHART_POINTS for each series.

    The rows are cut into stretches, and the lowest and the highest row of every series in every stretch are kept,
    with the first row and the last. So a spike survives, however narrow it is.

    >>> values = np.zeros(100_000)
    >>> values[[777, 778]] = 9, -9
    >>> rows = chart_rows(values).tolist()
    >>> len(rows) <= CHART_POINTS, 777 in rows, 778 in rows
    (True, True, True)
    """
    columns = np.array(series)
    length = columns.shape[1]
    if length <= CHART_POINTS:
        return np.arange(length, dtype=np.int64)
    width = -(-length // (CHART_POINTS // 2 - 1))
    starts = np.arange(0, length, width)
    stretches = columns[:, np.minimum(starts[:, None] + np.arange(width), length - 1)]  # the last is padded
    kept = np.zeros(length, bool)
    kept[[0, -1]] = kept[starts + stretches.argmin(axis=2)] = kept[starts + stretches.argmax(axis=2)] = True
    return np.flatnonzero(kept).astype(np.int64)
