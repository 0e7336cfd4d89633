"""Write a file whole or not at all."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path


@contextmanager
def replacing(path: str | PathLike[str]) -> Iterator[Path]:
    """Yield a scratch path with the same suffixes, which becomes `path` if the block succeeds."""
    final = Path(path).resolve()
    final.parent.mkdir(parents=True, exist_ok=True)
    scratch = final.with_name(f".{secrets.token_hex(4)}.{final.name}")
    try:
        yield scratch
        scratch.replace(final)
    finally:
        scratch.unlink(missing_ok=True)
