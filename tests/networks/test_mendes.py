"""Mendes' generator, against his published networks and values from the original routines."""

from collections import Counter

import pandas as pd
import pytest
from support import PUBLIC, needs_public_data

from grnbench.core.errors import InputError
from grnbench.networks import mendes
from grnbench.networks.generate import generate
from grnbench.networks.r250 import R250
from grnbench.networks.settings import Collection


class Counting(R250):
    used = 0

    def word(self):
        self.used += 1
        return super().word()


def collection(topology, genes=100, edges=200, **keys):
    return Collection(topology=topology, genes=genes, edges=edges, construction="mendes", **keys)


def text(edges):
    return " ".join(f"{a + 1}>{b + 1}{'+' if sign > 0 else '-'}" for a, b, sign in edges)


def rows(network):
    edges = zip(network.regulators, network.targets, network.signs, strict=True)
    return [(network.genes[a], network.genes[b], sign) for a, b, sign in edges]


def published(name):
    table = pd.read_csv(PUBLIC / "mendes" / name, sep="\t")
    return list(table[["regulator", "target", "sign"]].itertuples(index=False, name=None))


def test_random_numbers():
    assert R250(100666)._words[:4] == [61573, 15874, 60754, 34117]
    numbers = R250(100666)
    words = [numbers.word() for _ in range(1000)]
    assert words[:6] == [36789, 32352, 36104, 728, 32156, 3515]
    assert words[-1] == 14360
    numbers = R250(100666)
    assert [numbers.below(100) for _ in range(5)] == [52, 28, 15, 55, 50]
    numbers = R250(12345)
    assert [numbers.word() for _ in range(4)] == [1173, 53403, 52352, 35341]


@pytest.mark.parametrize(
    ("settings", "seed", "words", "activating"),
    [
        (collection("erdos-renyi", networks=50), 100666, 30108, 5030),
        (collection("barabasi-albert", networks=50), 100666, 31016, 5005),
        (collection("watts-strogatz", networks=50), 100666, 22026, 4513),
        (collection("erdos-renyi", 1000, 1000, networks=5), 100666, 15082, 2541),
        (collection("barabasi-albert", 1000, 1000, networks=5), 100666, 15020, 2550),
    ],
)
def test_whole_collections(settings, seed, words, activating):
    numbers = Counting(seed)
    networks = [mendes.draw(settings, numbers) for _ in range(settings.networks)]
    assert {len(edges) for edges in networks} == {settings.edges}
    assert numbers.used == words
    assert sum(sign > 0 for edges in networks for *_, sign in edges) == activating


def test_century_random():
    numbers = Counting(100666)
    first = mendes.draw(collection("erdos-renyi"), numbers)
    assert numbers.used == 600
    assert text(first[:6]) == "53>1- 57>1+ 56>2- 28>2+ 84>3+ 3>3+"
    assert sum(sign > 0 for *_, sign in first) == 101
    assert [a + 1 for a, b, _ in first if a == b] == [3, 62]
    rest = [mendes.draw(collection("erdos-renyi"), numbers) for _ in range(49)]
    assert text(rest[0][:2]) == "30>1- 98>1+"
    assert text(rest[-1][-2:]) == "33>100- 46>100+"


def test_century_small_world():
    numbers = Counting(100666)
    edges = mendes.draw(collection("watts-strogatz"), numbers)
    assert numbers.used == 430
    assert text(edge for edge in edges if (edge[0] - edge[1]) % 100 not in (1, 99)) == (
        "24>4- 39>6- 60>7- 88>19- 81>21- 22>31- 28>40- 33>42- 54>64- 4>65- 42>71- 50>71- 9>83- "
        "13>89-"
    )
    networks = generate(collection("watts-strogatz", networks=50, seed=100666), 0, "")
    most = [max(Counter(edge[:2] for edge in rows(network)).values()) for network in networks]
    assert most.count(2) == 15


def test_scale_free():
    numbers = Counting(1057806647)
    edges = mendes.draw(collection("barabasi-albert"), numbers)
    assert text(edges[:10]) == "3>1- 1>1+ 3>2+ 2>2- 2>3- 1>3+ 4>1+ 5>3+ 5>1+ 1>6+"
    assert numbers.used == 624
    numbers = Counting(440)
    mendes.draw(collection("barabasi-albert", 2500, 5000), numbers)
    assert numbers.used == 15046


def test_scale_free_that_runs_out_of_room_stops():
    with pytest.raises(InputError, match=r"edges: .* room for only"):
        mendes._scale_free(4, 17, R250(1))


@needs_public_data
def test_all_of_century_random():
    networks = generate(collection("erdos-renyi", networks=50, seed=100666), 1, "any")
    drawn = [edge for network in networks for edge in rows(network)]
    assert drawn == published("centuryrnd_seed100666.tsv")


@needs_public_data
@pytest.mark.parametrize(
    ("name", "genes", "seed"), [("coopsf4_001", 100, 1057806647), ("2500genes001", 2500, 440)]
)
def test_real_scale_free_networks(name, genes, seed):
    (network,) = generate(collection("barabasi-albert", genes, 2 * genes, seed=seed), 1, "any")
    assert sorted(rows(network)) == sorted(published(f"{name}_edges.tsv"))
