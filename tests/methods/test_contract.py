"""Each check catches the fault that it is there for, and no other."""

import pytest
from click.testing import CliRunner

from grnbench.cli import main
from grnbench.evaluation.contract import check
from grnbench.methods.combination import Combination

TEMPLATE = """
import itertools
import numpy as np
import grnbench

calls = itertools.count()

@grnbench.method({traits})
def mine(experiment):
    x, n = experiment.values, len(experiment.genes)
    r = np.abs(np.corrcoef(x.T))
    lagged = np.abs(np.corrcoef(x[:-1].T, x[1:].T)[:n, n:])
    {body}
"""


@pytest.fixture
def drop_in(tmp_path, monkeypatch):
    def write(body, traits=""):
        (tmp_path / "methods").mkdir()
        (tmp_path / "methods/mine.py").write_text(TEMPLATE.format(traits=traits, body=body))
        monkeypatch.chdir(tmp_path)

    return write


@pytest.mark.parametrize(
    ("traits", "body", "failures"),
    [
        ("directed=False", "return r", []),
        ("", "return r + np.diag([np.inf] * n)", []),
        ("needs='time-series'", "return lagged", []),
        ("seeded=True", "return r + experiment.rng().uniform(0, 0.01, r.shape)", []),
        ("", "return r[1:]", ["shape"]),
        ("", "return None", ["shape"]),
        ("", "return np.where(r < 0.1, np.nan, r)", ["finite"]),
        ("", "x -= x.mean(axis=0); return r", ["input untouched"]),
        ("", "return r + 1e-9 * next(calls)", ["repeatable"]),
        ("", "return r + 1e-4 * np.arange(n)", ["gene order"]),
        ("directed=False", "return lagged", ["symmetric"]),
        ("", "return 1 - r", ["planted network"]),
        ("needs='time-series'", "return lagged.T", ["direction"]),
        ("needs='perturbations'", "return (r + r.T) / 2", ["direction"]),
    ],
)
def test_only_the_fault_is_reported(drop_in, traits, body, failures):
    drop_in(body, traits)
    assert [r.check for r in check(Combination.of("mine")) if r.status == "failed"] == failures


def test_a_crash_fails_once_with_its_traceback(drop_in):
    drop_in("return 1 / 0")
    result = CliRunner().invoke(main, ["check", "mine"])
    assert result.exit_code == 1
    statuses = [("FAILED" in line, "skipped" in line) for line in result.stdout.splitlines()]
    assert statuses == [(True, False)] + [(False, True)] * 5
    assert "mine.py" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "subjects"),
    [
        (["te", "--estimator", "gaussian"], {"te/gaussian"}),
        (["gaussian"], {"mi/gaussian", "te/gaussian"}),
    ],
)
def test_the_command_takes_a_method_or_an_estimator(arguments, subjects):
    result = CliRunner().invoke(main, ["check", *arguments])
    assert result.exit_code == 0
    lines = result.stdout.splitlines()
    assert {line.split()[0] for line in lines} == subjects
    assert len(lines) == result.stdout.count("passed") == 7 * len(subjects)


def test_an_unknown_name_is_an_input_error():
    result = CliRunner().invoke(main, ["check", "gausian"])
    assert result.exit_code == 2
    assert "'gaussian'" in result.stderr
