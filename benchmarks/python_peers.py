"""Print a peer's CPU seconds a pair. Usage: python_peers.py FILE dcor|mic, with a gene a line."""

import sys
from functools import partial

import numpy as np
from timing import repeated

genes = np.loadtxt(sys.argv[1])
pairs = list(zip(genes[::2], genes[1::2], strict=True))
if sys.argv[2] == "dcor":
    from dcor import distance_correlation

    # This is the fastest of the package's methods.
    measure = partial(distance_correlation, method="mergesort")
else:
    from minepy import MINE

    measure = MINE(alpha=0.6, c=15, est="mic_approx").compute_score
print(repeated(lambda: [measure(*pair) for pair in pairs]) / len(pairs))
