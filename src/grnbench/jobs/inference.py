"""Run one combination on a batch. Whatever goes wrong with a case is stored as its outcome."""

import sys
import time
import traceback
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from typing import Any

from grnbench.core.errors import InputError, NotApplicable
from grnbench.core.experiment import Experiment
from grnbench.core.scores import Scores
from grnbench.estimators.registry import find_estimator
from grnbench.formats.archive import Archive, writing
from grnbench.jobs.isolation import Lost, Worker
from grnbench.jobs.support import Job, case_key, collecting_notices
from grnbench.methods.combination import Combination
from grnbench.methods.driver import run
from grnbench.methods.registry import find_method

Outcome = tuple[Scores | None, dict[str, Any]]


def infer_batch(
    job: Job, experiments: str, parts: Sequence[str], output: str, time_limit: float
) -> None:
    """Store each case's scores and seconds, or else why it `failed` or was `skipped`."""
    combination = Combination(job["method"], job["estimator"])
    with ExitStack() as stack:
        worker = stack.enter_context(closing(Worker(partial(_attempt, combination), time_limit)))
        stored = stack.enter_context(Archive(experiments))
        earlier = [stack.enter_context(Archive(part)) for part in parts]
        archive = stack.enter_context(writing(output))
        for case in job["cases"]:
            key = case_key(*case)
            scores, notes = _case(worker, stored.experiment(key), earlier, key)
            if scores is None:
                print(f"network {case[0] + 1} {notes['status']}: {notes['reason']}", flush=True)
            archive.add(key, scores, **notes)


def _case(worker: Worker, experiment: Experiment, earlier: list[Archive], key: str) -> Outcome:
    before = [part.notes(key) for part in earlier]
    for notes in before:
        if notes["status"] != "done":
            return _without_scores(notes["status"], f"a step that it needs: {notes['reason']}")
    try:
        scores, notes = worker(experiment, [part.scores(key) for part in earlier])
    except Lost as loss:
        return _without_scores("failed", str(loss))
    if scores is not None:
        notes["seconds"] += sum(part["seconds"] for part in before)
    return scores, notes


def _attempt(combination: Combination, experiment: Experiment, parts: list[Scores]) -> Outcome:
    try:
        find_method(combination.method)
        if combination.estimator:
            find_estimator(combination.estimator)
        with collecting_notices() as notices, _timing() as seconds:
            scores = run(combination, experiment, parts)
        return scores, {"status": "done", "seconds": sum(seconds), "notices": notices}
    except NotApplicable as error:
        return _without_scores("skipped", str(error))
    except Exception as error:
        traceback.print_exc()
        kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
        return _without_scores("failed", f"{kind}{error}".splitlines()[0])
    finally:
        sys.stdout.flush()


def _without_scores(status: str, reason: str) -> Outcome:
    return None, {"status": status, "reason": reason}


@contextmanager
def _timing() -> Iterator[list[float]]:
    """Yield terms whose sum is the block's time, less any spent compiling or loading kernels."""
    terms = [-time.perf_counter()]
    with ExitStack() as stack:
        if "numba" in sys.modules:
            from numba.core.event import install_timer

            stack.enter_context(install_timer("numba:compiler_lock", lambda t: terms.append(-t)))
        yield terms
    terms.append(time.perf_counter())
