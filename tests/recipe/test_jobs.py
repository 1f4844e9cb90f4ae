import math
import os
import signal
import subprocess
import sys
import time

import pytest

from stress.errors import LexstressError
from stress.jobs import Jobs
from tests.waiting import wait_until


@pytest.mark.parametrize("nj", [1, 3])
def test_results_keep_the_order_of_the_tasks(nj):
    with Jobs(nj) as jobs:
        assert jobs.map("roots", math.isqrt, (n * n for n in range(40))) == list(range(40))
        assert jobs.map("nothing", math.isqrt, []) == []


@pytest.mark.parametrize("nj", [1, 2])
def test_each_job_has_a_log_that_catches_other_programs_output(tmp_path, capfd, nj):
    with Jobs(nj, tmp_path) as jobs:
        jobs.map("say", os.system, ["echo first", "echo second >&2"])
    assert "first" in (tmp_path / "say.1.log").read_text()
    assert "second" in (tmp_path / "say.2.log").read_text()
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("nj", [1, 2])
def test_an_error_names_its_log(tmp_path, nj):
    with Jobs(nj, tmp_path) as jobs, pytest.raises(ValueError, match="nonnegative") as caught:
        jobs.map("roots", math.isqrt, [1, -1, 4])
    assert caught.value.__notes__ == [f"log: {tmp_path}/roots.2.log"]
    assert "Traceback" in (tmp_path / "roots.2.log").read_text()


def test_an_error_stops_the_jobs_that_are_still_running():
    with Jobs(2) as jobs, pytest.raises(ValueError, match="non-negative"):
        jobs.map("sleep", time.sleep, [-1, 3600])


def test_a_killed_worker_is_an_error_and_the_next_map_works(tmp_path):
    with Jobs(2, tmp_path) as jobs:
        with pytest.raises(LexstressError, match="a worker was killed"):
            jobs.map("die", signal.raise_signal, [signal.SIGKILL] * 2)
        assert jobs.map("roots", math.isqrt, [4, 9]) == [2, 3]


def doubled(shard):
    return [signal.raise_signal(signal.SIGKILL) if n in (4, 5, 59) else 2 * n for n in shard]


def test_only_the_items_that_kill_their_workers_are_lost(tmp_path):
    shards = ([n, n + 1, n + 2] for n in range(0, 60, 3))
    with Jobs(2, fork=True) as jobs:
        results = list(jobs.each(doubled, shards, "lost {}".format, tmp_path))
    assert results == [f"lost {n}" if n in (4, 5, 59) else 2 * n for n in range(60)]


def test_no_item_is_blamed_for_workers_that_cannot_start(tmp_path, monkeypatch):
    monkeypatch.setattr("stress.jobs._start_worker", lambda: os._exit(1))
    with Jobs(2, fork=True) as jobs, pytest.raises(LexstressError, match="as they start"):
        list(jobs.each(sorted, [[1], [2]], str, tmp_path))


@pytest.mark.parametrize("fork", [False, True])
def test_workers_end_with_a_killed_parent(tmp_path, is_running, fork):
    program = f"""
import pathlib, time, stress.jobs
stress.jobs.Jobs(2, pathlib.Path("."), fork={fork}).map("sleep", time.sleep, [3600, 3600])
"""
    logs = [tmp_path / f"sleep.{n}.log" for n in (1, 2)]
    with subprocess.Popen([sys.executable, "-c", program], cwd=tmp_path) as parent:
        wait_until(lambda: all(log.exists() and log.read_text() for log in logs))
        workers = [log.read_text().split()[-1] for log in logs]
        assert all(map(is_running, workers))
        parent.kill()
    wait_until(lambda: not any(map(is_running, workers)))
