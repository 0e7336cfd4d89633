import pytest
from click.testing import CliRunner

from grnbench.cli import main
from grnbench.formats.tables import read_table

EDGES = "regulator\ttarget\tscore\na\t$b$\t9\nc\t$b$\t8\na\td\t7\nc\td\t1\nd\ta\t1\n"
TRUTH = "regulator\ttarget\tsign\na\t$b$\t1\n$b$\tc\t-1\nc\td\t1\n"


@pytest.fixture
def plot(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "edges.tsv").write_text(EDGES)
    (tmp_path / "truth.tsv").write_text(TRUTH)
    return lambda *options: CliRunner().invoke(main, ["plot", "edges.tsv", *options])


def edges_in(path, panel="Inferred network"):
    rows = read_table(path).query("panel == @panel and kind != 'gene'", local_dict={"panel": panel})
    return {(row.regulator, row.target): row.kind for row in rows.itertuples()}


def test_as_many_edges_as_are_true_are_drawn_against_the_truth(plot, tmp_path):
    assert plot("--truth", "truth.tsv", "-o", "out").exit_code == 0
    assert {path.suffix for path in tmp_path.glob("out.*")} == {".pdf", ".svg", ".png", ".tsv"}
    assert edges_in(tmp_path / "out.tsv") == {
        ("a", "$b$"): "found",
        ("c", "$b$"): "reversed",
        ("a", "d"): "false",
        ("$b$", "c"): "missed",
        ("c", "d"): "missed",
    }
    assert ">$b$</text>" in (tmp_path / "out.svg").read_text()


def test_a_tie_across_the_cut_is_left_out_with_a_notice(plot, tmp_path):
    done = plot("--top", "4", "-o", "out")
    assert "2 edges tie" in done.stderr
    assert len(edges_in(tmp_path / "out.tsv")) == 3


def test_a_study_gives_its_style(plot, tmp_path):
    (tmp_path / "study.yaml").write_text("style: {column_mm: 127}")
    assert plot("--style", "study.yaml", "-o", "out.svg").exit_code == 0
    assert 'width="360pt"' in (tmp_path / "out.svg").read_text()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["-o", "out.docx"], "name a .pdf"),
        (["-o", "edges"], "would be overwritten"),
        (["-o", "out.png", "--truth", "absent.tsv"], "absent.tsv"),
        (["-o", "out.png", "--top", "5000"], "--top"),
    ],
)
def test_a_mistake_is_one_line_and_writes_nothing(plot, tmp_path, options, cause):
    done = plot(*options)
    assert (done.exit_code, done.stderr.count("\n")) == (2, 1)
    assert cause in done.stderr
    assert {path.name for path in tmp_path.iterdir()} == {"edges.tsv", "truth.tsv"}
