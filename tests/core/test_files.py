import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import experiment_of

from grnbench.core.atomic import replacing
from grnbench.core.names import slug
from grnbench.core.scores import Scores
from grnbench.formats.archive import Archive, writing


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "out.tsv"
    path.write_text("old")
    with pytest.raises(RuntimeError), replacing(path) as scratch:
        scratch.write_text("half")
        raise RuntimeError
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("out.tsv", "old")]


@given(st.text(), st.text())
def test_slugs_are_plain_and_apart_even_where_case_is_ignored(first, second):
    assert re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,47}", slug(first))
    assert (slug(first).lower() == slug(second).lower()) == (first == second)


@pytest.mark.parametrize("size", [2, 9, 100])
def test_archives_give_back_what_was_stored(tmp_path, size):
    values = np.random.default_rng(0).normal(size=(size, size))
    scores = Scores(values + values.T, np.sign(values).astype(np.int8), values > 0)
    experiment = experiment_of(values, series=np.full(size, "é"), regulators=("G1",), seed=2**62)
    with writing(tmp_path / "a.npz") as archive:
        archive.add(1, scores, seconds=2)
        archive.add(11, experiment)
    with Archive(tmp_path / "a.npz") as archive:
        np.testing.assert_equal(vars(archive.scores(1)), vars(scores))
        np.testing.assert_equal(vars(archive.experiment(11)), vars(experiment))
        assert archive.notes(1)["seconds"] == 2
    assert np.load(tmp_path / "a.npz")["1/values.upper"].size == size * (size + 1) // 2
