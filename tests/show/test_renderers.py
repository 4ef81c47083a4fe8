"""The three renderers, on a result that none of them has heard of."""

import json
import re

import pytest
from bs4 import BeautifulSoup

from exact2048.show import (
    Axis,
    Badge,
    Caveat,
    Chart,
    Code,
    Columns,
    Figures,
    Heading,
    Jump,
    Link,
    Points,
    Section,
    Series,
    Shown,
    Table,
    Text,
    Tiles,
    Tip,
    html,
    plot,
    terminal,
)

HOSTILE = '</title><script>x</script>"\x1b[2J‮$x$'
KINDS = {
    **{kind: [(1, 1), (2, 3)] for kind in ("line", "dots", "area", "bars")},
    "band": [(1, 0, 1), (2, 1, 2)],
    "level": [(2,)],
    "upright": [(1.5,)],
    "span": [(1,), (2,)],
}


class Novel(Shown):
    """Every kind of block, with `words` wherever there may be words."""

    def __init__(self, words):
        self.words = words

    def blocks(self):
        words = self.words
        yield Heading(words, Badge(words, "bad"))
        yield Text((words, Jump(words, 3), Link(words, f"javascript:{words}"), Code(words)))
        yield Points([words])
        yield Columns([Tiles([[2, words]], words), Figures({words: words, "Unknown": None})])
        yield Table([words, words, words], [[words, words * 9, words]])
        yield Code(words)
        series = [Series(kind, points, words) for kind, points in KINDS.items()]
        yield Chart(words, Axis(words), Axis(words), series, summary=words)
        yield Section(words, [Text("Folded away.")], folded=True, anchor=words)
        yield Tip("A tip.")
        yield Caveat(words)


def test_users_text_stays_text_in_a_report_and_a_notebook():
    for page in html.report(Novel(HOSTILE).blocks()), Novel(HOSTILE)._repr_html_():
        parsed = BeautifulSoup(page, "html.parser")
        assert not parsed.find(["script", "a"]) and not re.search("[\x1b‮]", parsed.get_text())
        assert parsed.find(class_="badge").get_text() == r'</title><script>x</script>"\x1b[2J\u202e$x$'


def test_users_text_cannot_steer_a_terminal():
    shown = terminal.as_text(Novel(HOSTILE).blocks(), full=True, colour=True)
    assert set(re.findall(r"\x1b\[(\w+)", shown)) == {"1m", "22m", "31m", "39m"} and "‮" not in shown


def test_a_plot_draws_every_series_and_takes_no_text_for_mathematics():
    drawing = Novel("$\\oops$").plot()
    assert drawing._repr_png_().startswith(b"\x89PNG")
    assert len(drawing.axes[1].get_legend().get_texts()) == len(KINDS)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("charts", [1, 2])
def test_long_names_leave_a_plots_legend_in_its_figure(charts):
    series = [Series("line", [(0, 0), (1, n)], f"{'folder/' * 30}game {n}") for n in range(4)]
    drawing = plot.figure([Chart("", Axis(), Axis(), series)] * charts)
    drawing._repr_png_()
    legend = drawing.axes[0].get_legend()
    assert legend.get_texts()[3].get_text().endswith("game 3")
    assert all(drawing.bbox.contains(*corner) for corner in legend.get_window_extent().get_points())


def test_detail_and_tips_appear_only_where_they_belong():
    blocks = list(Novel("x").blocks())
    page = json.dumps(html.tree(blocks))
    assert "Folded away." in page and "A tip." not in page and "Unknown" not in page
    assert "Folded away." not in terminal.as_text(blocks) and "A tip." not in terminal.as_text(blocks)
    assert terminal.as_text(blocks, full=True, tips=True).endswith("x\nFolded away.\n\nA tip.\n\nx")


def test_a_flag_is_a_field_only_in_the_page():
    blocks = [Text("Give --top-tile."), Code("score --top-tile 8")]
    assert html.tree(blocks)[2][2] == "Give “Top tile”." and "score --top-tile 8" in json.dumps(html.tree(blocks))
    assert "Give --top-tile." in terminal.as_text(blocks) and "Give --top-tile." in html.report(blocks)


def test_a_table_lines_up_wide_letters_and_wraps_its_words():
    table = Table(["Name", "Score", "Why"], [["玩家", "4", "one two three four five"], ["Zoë", "1,024", ""]], "<>")
    assert terminal.as_text([table], width=30).split("\n") == [
        "  Name  Score  Why",
        "  玩家      4  one two three",
        "               four five",
        "  Zoë   1,024",
    ]


def test_an_arrow_adds_no_line_to_a_board_in_the_terminal():
    assert terminal.as_text([Tiles([[2, 0]], arrows=[("left", "good")])]) == "   2  ."


def test_the_outline_of_an_area_does_not_fall_to_the_axis_at_its_ends():
    chart = Chart("", Axis(), Axis(range=(0, 1)), [Series("area", [(0, 1), (1, 1)])])
    assert BeautifulSoup(html.report([chart]), "html.parser").select_one("path.line")["d"] == "M0.00,0.00 100.00,0.00"


def test_a_curve_in_the_terminal_keeps_a_dip_of_one_move():
    points = [(move, 0 if move == 500 else 1) for move in range(1000)]
    chart = Chart("", Axis(), Axis(range=(0, 1)), [Series("line", points)], terminal_rows=1)
    assert re.search("│█{36} █{35}\n", terminal.as_text([chart]))


@pytest.mark.parametrize("points", [[(5, 5)], [(0, 0)], [(-3, -1), (-2, -1)], [(2**70, 1), (2**70 + 4, 2)]])
def test_a_chart_of_any_range_stays_in_its_frame(points):
    chart = Chart("", Axis(), Axis(), [Series("line", points)])
    [path] = BeautifulSoup(html.report([chart]), "html.parser").select("path")
    assert all(0 <= float(number) <= 100 for number in re.split("[, ]", path["d"][1:]))
