"""Measure one estimator against the closed forms."""

from grnbench.evaluation.accuracy import Accuracy, measure
from grnbench.formats.tables import write_table
from grnbench.jobs.support import Job


def measure_estimator(job: Job, output: str) -> None:
    """Write its bias and spread on each problem, at each number of samples."""
    write_table(measure(job["estimator"], Accuracy(**job["settings"]), job["seed"]), output)
