import pytest

from exact2048 import lab
from exact2048.forensics import compare_files, judge_claim
from exact2048.reports.luck import plot_luck


@pytest.mark.parametrize(
    ("tiles", "score", "words"),
    [
        ("2048 16 4 2", 20160, ["A score of 20,160 is consistent", "93 for this score", "This score: 20,160"]),
        ("2048 16 4 2", 10080, ["is impossible", "far below this scale"]),
        ("2048 2", 20108, ["is impossible", "Tiles: 2048 2", "No move and spawn can lead"]),
        (None, 20160, ["is consistent (spawns not tested)", "0 to 3,932,100"]),
        ("2 2", 0, ["95% of fair games: 0 to 0"]),
    ],
)
def test_the_plot_places_a_score_among_fair_games(tmp_path, tiles, score, words):
    plot_luck(judge_claim(tiles, score), path := tmp_path / "luck.svg")
    assert [word for word in words if word not in path.read_text(encoding="utf-8")] == []


def test_the_plot_may_be_a_png_and_needs_no_score(tmp_path):
    plot_luck(judge_claim("64 16 4 2", None), path := tmp_path / "luck.png")
    assert path.read_bytes().startswith(b"\x89PNG")


def test_the_plot_of_two_replays_draws_the_whole_gap(data):
    whole = compare_files(data / "long-a.vrs", data / "long-b.vrs").plot().axes[0]
    low, high = whole.get_ylim()
    assert low < -12_224 and high > 65_496


@pytest.mark.parametrize(("score", "words"), [(20140, "A is 20 points ahead"), (20141, "B is impossible")])
def test_compare_draws_its_gap(cli, tmp_path, score, words):
    cli("compare", "--board", "2048 16 4 2", 20160, score, "--plot", path := tmp_path / "gap.svg")
    assert words in path.read_text(encoding="utf-8")


@pytest.mark.parametrize("count", [20, 10_000])
def test_the_plot_of_a_share_holds_its_whole_curve_clear_of_the_legend(count):
    result = lab.spawn_experiment(count, seed=1)
    drawing = result.plot()
    drawing.draw_without_rendering()
    assert drawing.axes[0].get_ylim()[1] >= max(point.share for point in result.path) >= 0.4
    assert not drawing.legends[0].get_window_extent().overlaps(drawing.axes[0].get_window_extent())
