"""Worker processes: a job's failure, or a worker's death, costs only that job."""

import os
import signal
import time

import psutil

from common.warnings_log import current_log, warn
from run.background import in_background
from run.driving.workers import Workers

SPARE_CPUS = 1000
"""So many that there is a single worker."""


def warned():
    """Results arrive on other threads, which report to the process's own log."""
    return in_background("test", current_log).result().lines()


def test_a_job_runs_in_another_process_and_its_warnings_come_back():
    with Workers(SPARE_CPUS) as workers:
        worker = workers.submit("pid", os.getpid).result()
        workers.submit("warning", warn, "barn.s", "is odd; left as it is").result()
    assert worker != os.getpid()
    assert not psutil.pid_exists(worker)
    assert "barn.s: is odd; left as it is" in warned()


def test_a_job_that_raises_or_keeps_killing_its_worker_is_left_out_with_a_warning():
    with Workers(SPARE_CPUS) as workers:
        os.kill(workers.submit("pid", os.getpid).result(), signal.SIGTERM)
        assert workers.submit("sum", int, "7").result() == 7, "a worker that is killed is replaced, and no job is lost"
        results = [workers.submit(*job) for job in (("shed.s", int, "x"), ("mill.s", os._exit, 1), ("sum", int, "7"))]
        assert [future.result() for future in results] == [None, None, 7]
    assert {line.partition(":")[0] for line in warned() if line.endswith("left out")} >= {"shed.s", "mill.s"}


def until_there(file):
    while not file.exists():
        time.sleep(0.01)


def test_a_long_load_takes_the_spare_cpu_and_gives_it_back(monkeypatch, tmp_path):
    monkeypatch.setattr("run.driving.workers.usable_cpus", lambda: 2)
    monkeypatch.setattr("run.driving.workers._STARTING_CPU_S", 0)
    with Workers() as workers:
        first = workers.submit("pid", os.getpid).result()
        held, waiting = workers.submit("held", until_there, tmp_path / "go"), workers.submit("pid", os.getpid)
        workers.reinforce()
        second = waiting.result(60)
        workers.stand_down()
        while psutil.pid_exists(second):
            time.sleep(0.01)
        (tmp_path / "go").touch()
        held.result()
        assert workers.submit("pid", os.getpid).result() == first != second
