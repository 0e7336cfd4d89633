"""Random streams derived from names, so that no result depends on order or batching."""

import hashlib
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray


def derive(seed: int, *names: object) -> int:
    """Derive the 63-bit seed of whatever `names` identify."""
    return int.from_bytes(_digest(repr([str(part) for part in (seed, *names)]))) >> 1


def derive_each(seed: int, purpose: str, names: Iterable[str]) -> NDArray[np.uint64]:
    """Give `derive(seed, purpose, name)` for many names, at a third of the cost."""
    start = repr([str(seed), purpose])[:-1]
    digests = b"".join([_digest(f"{start}, {str(name)!r}]") for name in names])
    return np.frombuffer(digests, dtype=">u8") >> np.uint64(1)


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=8).digest()


def stream(seed: int, *names: object) -> np.random.Generator:
    """Start the random stream of whatever `names` identify."""
    return np.random.default_rng(derive(seed, *names))
