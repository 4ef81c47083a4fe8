"""A child that misbehaves gets a clear message, and leaves nothing running."""

import os
import pickle
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from exact2048 import InputError
from exact2048.conformance import check
from exact2048.conformance.protocol import Misbehaviour
from exact2048.conformance.subjects.process import Process
from tests.conformance.clones import SpawnsWhenBlocked
from tests.conformance.helpers import example, failures, result

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the children are shell scripts")

OPENING = '{"board": [[2, 0], [0, 2]], "score": 0, "over": false}'
STARTED = f"read a; echo '{OPENING}'; read a; echo '{{\"unsupported\": true}}'; read a; "


def refusal(command, **options):
    with pytest.raises(InputError) as caught:
        check(command=command, **options)
    return str(caught.value)


def ends_soon(process_id):
    for _ in range(500):
        try:
            if Path(f"/proc/{process_id}/stat").read_text().rpartition(")")[2].split()[0] == "Z":
                return True
        except OSError:
            return True
        time.sleep(0.02)
    os.kill(process_id, signal.SIGKILL)
    return False


@pytest.mark.parametrize(
    ("behaviour", "cause"),
    [
        ("exit 3", "exited with status 3"),
        ("exit 0", "exited with status 0"),
        ("kill -SEGV $$", "Segmentation fault"),
        ("echo Welcome to 2048; cat", "something other than JSON: 'Welcome to 2048'"),
        (r"printf '\377\033[2J\n'; cat", r"something other than JSON: '�\x1b[2J'"),
        ("cat /dev/zero", "more than 1,048,576 bytes"),
        ("yes ''", "more than 1,048,576 bytes"),
        (f"yes '{OPENING}'", "more than one line"),
        ("echo '[1, 2]'; cat", "not an object"),
        ("""echo '{"error": "no display"}'; cat""", "no display"),
    ],
)
def test_the_message_has_the_cause_the_last_request_and_standard_error(behaviour, cause):
    message = refusal(f"{STARTED}echo last words >&2; {behaviour}").split(": ", 1)[1]
    assert cause in message
    assert message.endswith('Last request: {"op": "reset"}\nIts standard error ended with:\n  last words')


@pytest.mark.parametrize("behaviour", ["sleep 600", "printf '{'; sleep 600", "yes >&2"])
def test_a_child_that_does_not_reply_is_given_up(behaviour):
    message = refusal(behaviour, timeout=0.1)
    assert "no reply within 0.2 s" in message
    assert len(message) < 1000


def test_a_command_that_does_not_exist_is_named():
    assert "no-such-game: No such file" in refusal(["no-such-game"])
    assert "not found" in refusal("no-such-game")


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ({"board": [2, 0, 0, 2]}, "Expected `array`, got `int`"),
        ({"board": [[2, 0], [2]]}, "differ in length"),
        ({"board": [[2.5, 0], [0, 2]]}, r"got `float` - at `..board.0..0.`"),
        ({"board": [[2, 0, 0], [0, 0, 2]]}, "is 2x3, but the first was 2x2"),
        ({"board": [[0] * 17] * 2}, "no side above 16"),
        ({"score": None}, 'no "score"'),
        ({"score": "high"}, "at `..score`"),
        ({"score": float("nan")}, "at `..score`"),
        ({"over": "no"}, "Expected `bool"),
        ({"legal": ["north"]}, 'its "legal" is'),
    ],
)
def test_a_reply_of_the_wrong_shape_is_no_verdict(reply, cause):
    def answer(request):
        opening = {"board": [[2, 0], [0, 2]], "score": 0, "over": False}
        return {"reset": opening, "load": {"unsupported": True}, "move": opening | reply}[request["op"]]

    with pytest.raises(InputError, match=cause) as caught:
        check(answer, spawns=5)
    assert 'Last request: {"op": "move", "direction"' in str(caught.value)


def test_exponents_and_an_ignored_load_are_explained():
    with pytest.raises(InputError, match="not exponents"):
        check(lambda request: {"board": [[1, 0], [0, 1]], "score": 0, "over": False})
    with pytest.raises(InputError, match="asked to load 2,8/0,0, it gave 2,0/0,2"):
        check(lambda request: {"board": [[2, 0], [0, 2]], "score": 0, "over": False})


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux hands a process its orphaned descendants")
@pytest.mark.parametrize("ending", ["exit 1", "trap '' TERM; sleep 600"])
def test_nothing_that_it_started_is_left(tmp_path, ending):
    pids = tmp_path / "pids"
    start = f"sleep 600 & echo $$ $! > {pids}; (setsid sleep 600 <&- >&- 2>&- & echo $! >> {pids}); "
    refusal(start + STARTED + ending, timeout=1)
    assert [Path("/proc", pid).exists() for pid in pids.read_text().split()] == [False] * 3


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_the_child_ends_even_if_the_checker_is_killed(tmp_path):
    os.mkfifo(pipe := tmp_path / "pid")
    code = f"from exact2048.conformance import check; check(command='echo $$ > {pipe}; exec sleep 600')"
    with subprocess.Popen([sys.executable, "-c", code]) as checker:
        child = int(pipe.read_text())
        checker.kill()
    assert ends_soon(child)


def test_a_child_that_replies_without_reading_is_given_up():
    with Process("while :; do echo 1; sleep 9; done", timeout=0.1, startup=5) as process:
        process.answer({"op": "reset"})
        with pytest.raises(Misbehaviour, match="without reading"):
            process.answer({"op": "x" * 2**20})


def test_a_crash_raises_with_a_report_of_all_that_could_be_judged():
    class Crashes(SpawnsWhenBlocked):
        def blocked(self):
            assert not self.full
            super().blocked()

    with pytest.raises(InputError, match="AssertionError") as caught:
        check(Crashes((2, 3)), spawns=300, seed=1)
    assert failures(caught.value.report) == [("blocked swipe", "spawn after a blocked swipe"), ("crash", None)]
    assert result(caught.value.report, "large tiles").status == "pass"


def test_a_hang_keeps_what_was_judged_before_it():
    with pytest.raises(InputError, match="no reply") as caught:
        check(command=STARTED + "sleep 600", timeout=1)
    assert failures(caught.value.report) == [("crash", "no usable reply")]


def test_a_crash_at_a_large_tile_is_a_finding(tmp_path):
    source = example("game.py", 2).replace("self.score += tile", "self.score += range(2**16)[tile]")
    (game := tmp_path / "game.py").write_text(source)
    report = check(command=[sys.executable, game], spawns=10)
    assert failures(report) == [("large tiles", "crash at a large tile")]
    assert "32768" in report.failures[0].example.board
    assert "IndexError" in report.failures[0].example.got


def test_the_error_comes_back_whole_from_a_worker():
    with pytest.raises(InputError) as caught:
        check(command=STARTED + "echo last words >&2", seed=1)
    copied = pickle.loads(pickle.dumps(caught.value))
    assert (str(copied), copied.report) == (str(caught.value), caught.value.report)


@pytest.mark.parametrize("line", [r"\357\273\277[1]", r'[1, NaN, "\377"]'])
def test_a_reply_may_have_a_byte_order_mark_or_what_strict_json_lacks(line):
    with Process(f"read a; printf '{line}\\n'", timeout=30, startup=30) as process:
        assert process.answer({"op": "reset"})[0] == 1
