"""Reports as one self-contained page: no script, and nothing fetched from elsewhere."""

from exact2048.reports.pages.comparison import comparison_page

__all__ = ["comparison_page"]
