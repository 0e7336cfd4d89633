"""What every job needs."""

import os
import sys
from typing import Any

Job = dict[str, Any]


def case_key(network: int, protocol: int) -> str:
    """Name a case in an archive."""
    return f"{network}.{protocol}"


def log_to(path: str) -> None:
    """Send all that this process and its children print to a log file."""
    log = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_APPEND, 0o666)
    for stream in (sys.stdout, sys.stderr):
        os.dup2(log, stream.fileno())
