"""Worker processes: a job's failure, or a worker's death, costs only that job."""

import os
import signal

import psutil

from common.warnings_log import current_log, warn
from run.background import in_background
from run.workers import Workers


def warned():
    """Results arrive on other threads, which report to the process's own log."""
    return in_background("test", current_log).result().lines()


def test_a_job_runs_in_another_process_and_its_warnings_come_back():
    with Workers() as workers:
        worker = workers.submit("pid", os.getpid).result()
        workers.submit("warning", warn, "barn.s", "is odd; left as it is").result()
    assert worker != os.getpid()
    assert not psutil.pid_exists(worker)
    assert "barn.s: is odd; left as it is" in warned()


def test_a_job_that_raises_or_keeps_killing_its_worker_is_left_out_with_a_warning():
    with Workers() as workers:
        results = [workers.submit(*job) for job in (("shed.s", int, "x"), ("mill.s", os._exit, 1), ("sum", int, "7"))]
        assert [future.result() for future in results] == [None, None, 7]
    assert {line.partition(":")[0] for line in warned() if line.endswith("left out")} >= {"shed.s", "mill.s"}


def test_a_worker_that_is_killed_is_replaced_and_no_job_is_lost():
    with Workers() as workers:
        os.kill(workers.submit("pid", os.getpid).result(), signal.SIGTERM)
        assert [workers.submit("sum", int, "7").result() for _ in range(4)] == [7] * 4
