"""Clocks, test data and tables."""

import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

SECONDS = 1.0
"""Each side repeats its work for this long to warm up, and then again on the clock."""

VERSUS = ["measure", "peer", "samples", "genes", "peer's time", "grnbench", "ratio", "target"]


def repeated(work: Callable[[], object], clock: Callable[[], float] = time.process_time) -> float:
    """Give the mean seconds of a call, once warm."""
    for _ in ("warm-up", "timed"):
        start, calls = clock(), 0
        while clock() - start < SECONDS:
            work()
            calls += 1
    return (clock() - start) / calls


class Cost(NamedTuple):
    """What a command took, with all the processes that it started."""

    seconds: float
    gibibytes: float


def cost_of(command: Sequence[object], **options: Any) -> Cost:
    """Run a command, sampling its resident memory ten times a second."""
    import psutil

    with tempfile.TemporaryFile("w+") as log:
        start, peak = time.perf_counter(), 0
        process = psutil.Popen(list(map(str, command)), stdout=log, stderr=log, **options)
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.1)
        if process.returncode:
            log.seek(0)
            raise subprocess.SubprocessError(f"{command[0]} failed:\n{log.read()}")
    return Cost(time.perf_counter() - start, peak / 2**30)


def normal_table(samples: int, genes: int) -> Any:
    """Draw a DataFrame of independent standard normal genes."""
    import numpy as np
    import pandas as pd

    values = np.random.default_rng(0).normal(size=(samples, genes))
    return pd.DataFrame(values).add_prefix("G")


def duration(seconds: float) -> str:
    """Write a time to three digits."""
    scale, unit = (1e6, "µs") if seconds < 1e-3 else (1e3, "ms") if seconds < 1 else (1, "s")
    return f"{float(f'{seconds * scale:.3g}'):,g} {unit}"


def against(ratio: float, target: float) -> list[str]:
    """Write a ratio and its target, marking a miss."""
    digits = 0 if ratio >= 20 else 1 if ratio >= 2 else 2
    return [f"{ratio:.{digits}f}×", f"{target:g}×" + " **missed**" * (ratio < target)]


def versus(theirs: float, ours: float, target: float) -> list[str]:
    """Write the last four cells of a row of `VERSUS`."""
    return [duration(theirs), duration(ours), *against(theirs / ours, target)]


def show(
    title: str, header: Sequence[str], rows: Iterable[Sequence[object]], text: int = 1
) -> None:
    """Print a table row by row, as it is measured. The first `text` columns are not numbers."""
    print(f"\n### {title}\n\n| {' | '.join(header)} |")
    print("|---" * text + "|--:" * (len(header) - text) + "|", flush=True)
    for row in rows:
        cells = (f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)
