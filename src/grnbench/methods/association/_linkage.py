"""Average-linkage clustering as a score."""

from grnbench.core.arrays import Floats


def merge_similarities(similarities: Floats) -> Floats:
    """Give 1 less the height at which each two genes merge, under the distance 1 − similarity."""
    from scipy.cluster.hierarchy import cophenet, linkage
    from scipy.spatial.distance import squareform

    tree = linkage(1 - squareform(similarities, checks=False), method="average")
    return squareform(1 - cophenet(tree))
