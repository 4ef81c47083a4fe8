"""What a notebook shows. It calls `_repr_html_` or `_repr_png_`, and keeps the `repr` beside it."""

import pytest

from exact2048 import Board, Game, forensics, lab, records
from tests.forensics.helpers import recorded


@pytest.fixture(scope="module")
def results(data):
    return {
        "Row by row: 2,4/0,8": Board.parse("2,4/0,8"),
        "Score 0, move 0": Game(seed=1),
        "93 spawned 4s": forensics.judge_claim("2048 16 4 2", 20160),
        "spawns not tested": forensics.judge_claim(None, 20160),
        "Every move is legal": forensics.audit_record(recorded()),
        "A is 432 points ahead": forensics.compare_files(data / "long-a.vrs", data / "long-b.vrs"),
        "9.34% of 10,000 spawns": lab.spawn_experiment(seed=1),
        "not 20%": lab.opening_experiment(100, seed=1),
        "full cascade": lab.merge_experiment("2 2 2 2"),
        "The identity holds": lab.identity_experiment(2, seed=1, steps=20),
        "59,628 snapshots": lab.verify_identity(data / "long-a.vrs"),
    }


def test_results_display_themselves_and_style_nothing_else(results):
    for words, result in results.items():
        html = result._repr_html_()
        assert words in html
        assert html.startswith("<style>.exact2048 {") and ":root" not in html and "<body" not in html


def test_every_repr_is_short(results, data):
    document = records.read(data / "long-a.vrs")
    comparison = results["A is 432 points ahead"]
    for value in [*results.values(), document, document.content, comparison.a, comparison.a.judged]:
        assert len(repr(value)) < 300, type(value)


def test_a_plot_is_a_figure_and_writes_no_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    drawing = forensics.judge_claim("2048 16 4 2", 20160).plot()
    assert drawing._repr_png_().startswith(b"\x89PNG") and not list(tmp_path.iterdir())
    assert drawing.axes[1].get_xlabel().startswith("Score")


def test_a_files_name_stays_text():
    html = forensics.audit_record(recorded(), "</main><script>x</script>")._repr_html_()
    assert "<script>" not in html and "Every move is legal" in html
