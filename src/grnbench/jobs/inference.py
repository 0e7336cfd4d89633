"""Run one combination on a batch. Whatever goes wrong with a case is stored as its outcome."""

import sys
import time
import traceback
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import cache, partial
from typing import Any

from grnbench.core.errors import InputError, NotApplicable, collecting_notices
from grnbench.core.experiment import Experiment
from grnbench.core.scores import Scores
from grnbench.estimators.registry import find_estimator
from grnbench.formats.archive import Archive, writing
from grnbench.jobs.isolation import Lost, Worker
from grnbench.jobs.support import Job, case_key
from grnbench.methods.combination import Combination
from grnbench.methods.driver import join_blocks, run, run_block
from grnbench.methods.registry import find_method

Outcome = tuple[Scores | None, dict[str, Any]]


def infer_batch(
    job: Job, experiments: str, parts: Sequence[str], output: str, time_limit: float
) -> None:
    """Store each case's scores and seconds, or else why it `failed` or was `skipped`.

    `parts` hold the scores that the method starts from or, if the job joins blocks, the blocks.
    """
    worker = Worker(partial(_attempt, job, experiments, parts), time_limit)
    with closing(worker), writing(output) as archive:
        for case in job["cases"]:
            try:
                scores, notes = worker(case_key(*case))
            except Lost as loss:
                scores, notes = _without_scores("failed", str(loss))
            if scores is None:
                print(f"network {case[0] + 1} {notes['status']}: {notes['reason']}", flush=True)
            archive.add(case_key(*case), scores, **notes)


_opened = cache(Archive)


def _attempt(job: Job, experiments: str, parts: Sequence[str], key: str) -> Outcome:
    before = [_opened(part).notes(key) for part in parts]
    for notes in before:
        if notes["status"] != "done":
            return _without_scores(notes["status"], notes["reason"])
    try:
        combination = _loaded(job)
        experiment = _opened(experiments).experiment(key)
        earlier = [_opened(part).scores(key) for part in parts]
        with collecting_notices() as notices, _timing() as seconds:
            scores = _compute(job, combination, experiment, earlier)
        seconds += [notes["seconds"] for notes in before]
        return scores, {"status": "done", "seconds": sum(seconds), "notices": notices}
    except NotApplicable as error:
        return _without_scores("skipped", str(error))
    except Exception as error:
        traceback.print_exc()
        kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
        return _without_scores("failed", f"{kind}{error}".splitlines()[0])
    finally:
        sys.stdout.flush()


def _loaded(job: Job) -> Combination:
    """Import what will run, before the clock starts. Starting from `mi` needs no estimator."""
    if "estimator" in find_method(job["method"]).inputs:
        find_estimator(job["estimator"])
    return Combination(job["method"], job["estimator"])


def _compute(
    job: Job, combination: Combination, experiment: Experiment, earlier: list[Scores]
) -> Scores:
    if job["blocks"] == 1:
        return run(combination, experiment, earlier)
    if "block" in job:
        return Scores(run_block(combination, experiment, job["block"], job["blocks"]))
    blocks = [block.values for block in earlier]
    earlier.clear()
    return join_blocks(combination, experiment, blocks)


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
