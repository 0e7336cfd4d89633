"""Whatever interrupts a run, the same command then finishes it with the same results."""

import os
import random
import resource
import signal
import subprocess
import time

import pytest
from running import SMALL, command, jobs_of, results, snakemake, write

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("crashes")]

STUDY = {"config/study.yaml": SMALL + "  - pearson\n  - granger\n  - spearman\n  - aracne\n"}


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("undisturbed")
    write(folder, STUDY)
    return jobs_of(snakemake(folder))["total"], results(folder)


def test_twenty_kills(undisturbed, tmp_path):
    """Each kill comes a random while after a random number of jobs have ended."""
    write(tmp_path, STUDY)
    rng = random.Random(0)
    for _ in range(20):
        run = subprocess.Popen(
            command(), cwd=tmp_path, stderr=subprocess.PIPE, text=True, start_new_session=True
        )
        marks = rng.choice([1, 2, 2, 3])
        for line in run.stderr:
            marks -= line.startswith(("Job stats", "Finished"))
            if not marks:
                break
        time.sleep(rng.uniform(0, 0.4))
        os.killpg(run.pid, signal.SIGKILL)
        run.communicate()
    total, expected = undisturbed
    assert jobs_of(snakemake(tmp_path)).get("total", 0) < total / 2, "finished work is kept"
    assert results(tmp_path) == expected
    assert not list(tmp_path.rglob(".partial-*"))


def test_a_full_disk(undisturbed, tmp_path):
    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000))

    write(tmp_path, STUDY)
    snakemake(tmp_path, status=1, preexec_fn=fill_disk)
    total, expected = undisturbed
    assert 0 < jobs_of(snakemake(tmp_path))["total"] < total
    assert results(tmp_path) == expected


def test_two_runs_take_turns(undisturbed, tmp_path):
    write(tmp_path, STUDY)
    runs = [subprocess.Popen(command(), cwd=tmp_path, stderr=subprocess.PIPE) for _ in range(2)]
    logs = [run.communicate()[1] for run in runs]
    assert [run.returncode for run in runs] == [0, 0]
    assert sum(b"Nothing to be done" in log for log in logs) == 1
    assert results(tmp_path) == undisturbed[1]
