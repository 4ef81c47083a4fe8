import pytest

from exact2048.forensics import compare_files, judge_claim


@pytest.mark.parametrize(
    ("tiles", "score", "words"),
    [
        ("2048 16 4 2", 20160, ["Score 20,160 on a 4x4 board: consistent", "93 spawned 4s", "This score: 20,160"]),
        ("2048 16 4 2", 18600, ["This score: 18,600, far below this scale"]),
        ("2048 2", 20108, ["impossible", "No move and spawn can lead"]),
        (None, 20160, ["consistent (spawns not tested)", "0 to 3,932,100"]),
        ("2 2", 0, ["The middle 95%: 0 to 0"]),
    ],
)
def test_the_plot_places_a_score_among_fair_games(tmp_path, tiles, score, words):
    judge_claim(tiles, score).plot().savefig(path := tmp_path / "luck.svg")
    assert [word for word in words if word not in path.read_text(encoding="utf-8")] == []


def test_the_plot_of_tiles_without_a_score_marks_none():
    _, chart = judge_claim("64 16 4 2", None).plot().axes
    assert [text.get_text().strip()[:14] for text in chart.get_legend().get_texts()] == ["The middle 95%"]


def test_the_plot_of_two_replays_draws_the_whole_gap(data):
    whole = compare_files(data / "long-a.vrs", data / "long-b.vrs").plot().axes[0]
    low, high = whole.get_ylim()
    assert low < -12_224 and high > 65_496


@pytest.mark.parametrize(("score", "words"), [(20140, "A is 20 points ahead"), (20141, "B is impossible")])
def test_compare_draws_its_gap(cli, tmp_path, score, words):
    cli("compare", "--board", "2048 16 4 2", 20160, score, "--plot", path := tmp_path / "gap.svg")
    assert words in path.read_text(encoding="utf-8")
