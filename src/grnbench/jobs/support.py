"""What every job needs."""

import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from grnbench.core.errors import Notice

Job = dict[str, Any]


def case_key(network: int, protocol: int) -> str:
    """Name a case in an archive."""
    return f"{network}.{protocol}"


def log_to(path: str) -> None:
    """Send all that this process and its children print to a log file."""
    log = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_APPEND, 0o666)
    for stream in (sys.stdout, sys.stderr):
        os.dup2(log, stream.fileno())


@contextmanager
def collecting_notices() -> Iterator[list[str]]:
    """Yield a list that holds the block's notices once it ends. Other warnings go to the log."""
    notices: list[str] = []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", Notice)
        yield notices
    for warning in caught:
        print(warning.message, file=sys.stderr)
    notices += dict.fromkeys(str(each.message) for each in caught if each.category is Notice)
