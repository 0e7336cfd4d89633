"""Random streams derived from names, so that no result depends on order or batching."""

import hashlib

import numpy as np


def derive(seed: int, *names: object) -> int:
    """Derive the 63-bit seed of whatever `names` identify."""
    text = repr([str(part) for part in (seed, *names)])
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest()) >> 1


def stream(seed: int, *names: object) -> np.random.Generator:
    """Start the random stream of whatever `names` identify."""
    return np.random.default_rng(derive(seed, *names))
