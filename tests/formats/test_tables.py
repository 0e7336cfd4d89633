import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from grnbench import InputError
from grnbench.formats.formulas import guard, unguard
from grnbench.formats.tables import read_table, write_table

TABLE = pd.DataFrame(
    {
        "network": ["007", "1", "2"],
        "method": ["nan", "=1+1", 'say "a,b"\tc'],
        "estimator": ["", "", ""],
        "@note": ["01", "-2", "+x"],
        "auroc": [0.1 + 0.2, np.nan, -1e-300],
        "count": [1, -2, 3],
        "beats": [True, False, True],
    }
)


@pytest.mark.parametrize("name", ["t.tsv", "t.csv", "t.tsv.gz", "t.xlsx"])
def test_a_table_survives_writing(tmp_path, name):
    write_table(TABLE, tmp_path / name)
    pd.testing.assert_frame_equal(read_table(tmp_path / name), TABLE, check_exact=True)


def test_no_text_becomes_a_formula(tmp_path):
    write_table(TABLE, tmp_path / "t.tsv")
    plain = pd.read_csv(tmp_path / "t.tsv", sep="\t")
    assert (plain["method"][1], plain["'@note"].tolist()) == ("'=1+1", ["01", "-2", "'+x"])
    write_table(TABLE, tmp_path / "t.xlsx")
    cell = openpyxl.load_workbook(tmp_path / "t.xlsx").active["B3"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")


@given(st.text("'=+-@ 1a", max_size=5))
def test_guarding_can_be_undone(text):
    assert unguard(guard(text)) == text


def test_compressed_tables_hold_no_name_or_time(tmp_path):
    write_table(TABLE, tmp_path / "t.tsv.gz")
    assert (tmp_path / "t.tsv.gz").read_bytes()[3:8] == bytes(5)


def test_a_table_too_long_for_a_sheet_leaves_no_file(tmp_path):
    with pytest.raises(InputError, match="do not fit"):
        write_table(pd.DataFrame({"a": np.zeros(2**20)}), tmp_path / "t.xlsx")
    assert not list(tmp_path.iterdir())
