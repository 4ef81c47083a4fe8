"""On a real Dask cluster of two processes, on loopback."""

import json
import logging
import os
import signal
import socket
import sys
import time
from concurrent.futures import Executor, Future

import dask
import pytest
from distributed import Client, LocalCluster

from exact2048 import InputError, parallel, simulate
from exact2048.parallel import cluster
from exact2048.simulation import running
from exact2048.simulation.policies import checked_policy


def on_loopback(workers, folder):
    return LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        local_directory=folder,
        silence_logs=logging.CRITICAL,
    )


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    patient = dask.config.set({"distributed.deploy.lost-worker-timeout": "300s"})  # a busy machine restarts one slowly
    with patient, on_loopback(2, tmp_path_factory.mktemp("workers")) as started:
        yield started


def test_a_simulation_is_byte_for_byte_that_of_one_process(cli, local, tmp_path):
    command = ["simulate", "--games", 30_000, "--seed", 4, "--json", "--out"]
    alone = cli(*command, tmp_path / "alone.csv", "--threads", 1)
    shared = cli(*command, tmp_path / "shared.csv", "--scheduler", local.scheduler_address)
    assert (tmp_path / "shared.csv").read_bytes() == (tmp_path / "alone.csv").read_bytes()
    assert json.loads(shared.stdout) | {"seconds": 0} == json.loads(alone.stdout) | {"seconds": 0}


def test_a_clients_own_executor_is_sized_by_its_workers(local, monkeypatch):
    monkeypatch.setattr(parallel, "usable_cores", lambda: 77)
    with Client(local, set_as_default=False) as client:
        assert parallel.workers_of(client.get_executor(pure=False)) == 2


def test_an_audit_is_that_of_one_process_without_a_shared_disk(cli, local, data, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # the workers stay behind, so these paths mean nothing to them
    simulate(30, 2, records="games", out="games.csv")
    (tmp_path / "games" / "broken.vrs").write_bytes(b"\x00\x01")
    command = ["audit", "games", "games.csv", data / "save.json", "--json"]
    alone, shared = cli(*command), cli(*command, "--scheduler", local.scheduler_address)
    assert (shared.exit_code, shared.stdout) == (2, alone.stdout)
    assert shared.stdout.count("\n") == 62


def test_a_killed_worker_changes_nothing(local, tmp_path, monkeypatch):
    monkeypatch.setattr(running, "EXECUTOR_SECONDS", 0.02)
    with Client(local, set_as_default=False) as client, cluster.connect(local.scheduler_address) as executor:
        victims, reports = [next(iter(client.run(os.getpid).values()))], []

        def kill_early(games):
            reports.append(games)
            if len(reports) == 7:
                os.kill(victims.pop(), signal.SIGKILL)

        shared = simulate(400_000, 4, executor=executor, out=tmp_path / "shared.csv", progress=kill_early, keep=False)
        client.wait_for_workers(2, timeout=300)  # it is started again
    assert not victims and len(reports) > 14
    assert shared.summary == simulate(400_000, 4, out=tmp_path / "alone.csv", keep=False).summary
    assert (tmp_path / "shared.csv").read_bytes() == (tmp_path / "alone.csv").read_bytes()


def test_a_worker_with_another_version_is_named(cli, local, monkeypatch):
    monkeypatch.setattr(cluster, "__version__", "99")
    result = cli("simulate", "--scheduler", local.scheduler_address)
    assert result.exit_code == 2
    assert "worker tcp://127.0.0.1" in result.stderr and "Install version 99" in result.stderr


def test_a_worker_that_joins_later_is_checked_too(local, monkeypatch):
    with cluster.connect(local.scheduler_address) as executor:
        monkeypatch.setattr(parallel, "__version__", "99")
        with pytest.raises(InputError, match="the work comes from 99"):
            simulate(10, 1, executor=executor)


def test_a_policy_file_and_positions_travel_to_workers_without_the_file(local, tmp_path):
    path = tmp_path / "agent.py"
    path.write_text("def choose(board):\n    return board.legal_moves()[-1]\n")
    settings = {
        "policy": checked_policy(f"{path}:choose"),
        "against": "corner",
        "board": ["2,2,0/0,0,4", "8,0,0/0,0,2"],
    }
    alone = simulate(2, 1, trajectories=tmp_path / "alone.npy", **settings)
    path.unlink()
    with cluster.connect(local.scheduler_address) as executor:
        shared = simulate(2, 1, trajectories=tmp_path / "shared.npy", executor=executor, **settings)
    assert (shared.summary, shared.difference) == (alone.summary, alone.difference)
    assert (tmp_path / "shared.npy").read_bytes() == (tmp_path / "alone.npy").read_bytes()


def test_a_scheduler_without_the_package_is_named(local, monkeypatch):
    monkeypatch.setitem(sys.modules, "exact2048", None)  # the scheduler runs in this process, and the workers do not
    with (
        pytest.raises(InputError, match=r"^scheduler .* does not have exact2048"),
        cluster.connect(local.scheduler_address),
    ):
        pass


def test_a_scheduler_of_another_dask_is_named(cli, local, monkeypatch):
    monkeypatch.setitem(
        local.scheduler.handlers,
        "versions",
        lambda packages: {"packages": {"distributed": "2020.1", "python": "3.9.1"}},
    )
    result = cli("simulate", "--scheduler", local.scheduler_address)
    assert result.exit_code == 2
    assert "it has Dask 2020.1 on Python 3.9, but this machine has" in result.stderr


def test_losing_the_last_worker_ends_the_wait(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(cluster, "WORKERLESS_SECONDS", 1)
    monkeypatch.setattr(cluster, "_POLL_SECONDS", 0.05)
    with (
        on_loopback(1, tmp_path) as lone,
        pytest.raises(InputError, match="its last worker has gone"),
        cluster.connect(lone.scheduler_address) as executor,
    ):
        lone.scale(0)
        while lone.scheduler.workers:
            time.sleep(0.05)
        simulate(10, 1, executor=executor)
    assert "no workers left" in caplog.text


def test_an_unreachable_scheduler_is_a_clear_error():
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(InputError, match="did not answer"), cluster.connect(address, timeout=0.5):
            pass


def test_without_dask_the_extra_is_named(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "'.[cluster]'" in cli("simulate", "--scheduler", "unused").stderr


def test_chunks_in_flight_are_bounded_and_follow_the_number_of_workers():
    class Counting(Executor):
        _max_workers, submitted = 3, 0

        def submit(self, work, *arguments):
            self.submitted += 1
            future = Future()
            future.set_result(work(*arguments))
            return future

    executor = Counting()
    for taken, result in enumerate(parallel.ordered_map(str, range(100), executor)):
        assert result == str(taken)
        if taken == 20:
            executor._max_workers = 10
        assert executor.submitted == min(100, taken + (8 if taken <= 20 else 22))
