"""Write a file whole or not at all."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

SCRATCH = ".partial-"
"""How the name of a file starts until it is whole."""


@contextmanager
def replacing(path: str | PathLike[str]) -> Iterator[Path]:
    """Yield a scratch path with the same suffixes, which becomes `path` if the block succeeds."""
    if Path(path).is_char_device() or Path(path).is_fifo():
        yield Path(path)  # such as /dev/stdout, which is written to and never replaced
        return
    final = Path(path).resolve()
    final.parent.mkdir(parents=True, exist_ok=True)
    scratch = final.with_name(f"{SCRATCH}{secrets.token_hex(4)}.{final.name[-60:]}")
    try:
        yield scratch
        scratch.replace(final)
    except OSError as error:
        if str(error.filename) == str(scratch):
            error.filename, error.filename2 = str(path), None
        raise
    finally:
        scratch.unlink(missing_ok=True)
