"""The page for `review --report`."""

from exact2048.players import Review, Stretch
from exact2048.reports.pages.geometry import Axis, Chart
from exact2048.reports.pages.rendering import render


def review_page(review: Review, name: str) -> str:
    """A review as one HTML page, with `name` as its title."""
    return str(render("review.html", review=review, name=name, chance_chart=_chance_chart))


def _chance_chart(stretch: Stretch) -> Chart:
    chart = Chart(
        f"The chance of making {stretch.goal}, move by move",
        Axis.around([stretch.first - 1, stretch.last], "move"),
        Axis(0, 100, label="{:.0f}%".format),
    )
    for number, mark in enumerate(stretch.slips):
        chart.upright("limit", mark.move - 1, "" if number else "a move that lost more than 1% of the chance")
    chart.line("main", [(move, 100 * chance) for move, chance in stretch.series], f"chance of {stretch.goal}")
    return chart
