"""Write any table, and read our own result tables back."""

import gzip
import io
import re
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

import numpy as np
import pandas as pd

from grnbench.core.atomic import replacing
from grnbench.core.errors import InputError
from grnbench.formats.files import FilePath, is_gzip, read_text, require_table_name, suffix_of
from grnbench.formats.formulas import guard, unguard

NAMES = frozenset(
    {"collection", "dataset", "network", "method", "estimator", "combination", "scoring", "metric"}
    | {"regulator", "target", "gene", "series", "perturbed", "label", "reason"}
)
"""The columns that are text whatever they hold."""

_CHUNK = 500_000
_SHEET_LIMITS = (1_048_575, 16_384)
_PLAIN_NUMBER = re.compile(r"(-?((0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?|inf))?")


def write_table(frame: pd.DataFrame, path: FilePath, missing: str = "") -> None:
    """Write a table without its index, whole or not at all: as TSV, or as its suffix says.

    `-` is standard output.
    """
    if path == "-":
        sys.stdout.buffer.writelines(table_lines(frame, missing=missing))
        return
    require_table_name(path)
    with writing(path) as file:
        if suffix_of(path) == ".xlsx":
            _write_workbook(frame, file, missing)
        else:
            file.writelines(table_lines(frame, _separator(path), missing))


@contextmanager
def writing(path: FilePath) -> Iterator[Any]:
    """Open a binary file that appears only if the block succeeds, compressed if named `.gz`."""
    with replacing(path) as scratch, scratch.open("wb") as file:
        if is_gzip(path):
            # With no name and no time inside, equal tables give equal bytes.
            with gzip.GzipFile("", "wb", compresslevel=4, fileobj=file, mtime=0) as packed:
                yield packed
        else:
            yield file


def table_lines(frame: pd.DataFrame, separator: str = "\t", missing: str = "") -> Iterator[bytes]:
    """Spell a table, many lines at a time. Numbers keep every digit."""
    yield (separator.join(_cell(name, separator) for name in frame.columns) + "\n").encode()
    step = max(1, _CHUNK // max(1, frame.shape[1]))
    columns = [column.to_numpy() for _, column in frame.items()]
    for start in range(0, len(frame), step):
        spelled = [_cells(column[start : start + step], separator, missing) for column in columns]
        yield ("\n".join(map(separator.join, zip(*spelled, strict=True))) + "\n").encode()


def read_table(path: FilePath, text: Collection[str] = ()) -> pd.DataFrame:
    """Read what `write_table` wrote. `NAMES`, `text` and columns with any word stay text."""
    content = io.StringIO(read_text(path))
    try:
        frame = pd.read_csv(content, sep=_separator(path), dtype=object, na_filter=False)
    except (pd.errors.EmptyDataError, pd.errors.ParserError) as error:
        raise InputError(f"cannot read {path}: {str(error).strip()}") from None
    columns = {unguard(str(name)): cells for name, cells in frame.items()}
    return pd.DataFrame(
        {name: _typed(cells, name in NAMES or name in text) for name, cells in columns.items()}
    )


def _separator(path: FilePath) -> str:
    return "," if suffix_of(path) == ".csv" else "\t"


def _cell(value: object, separator: str) -> str:
    if not isinstance(value, str):
        return str(value)
    text = guard(value)
    if re.search(f'[{separator}"\r\n]|^[#!`]', text):
        return '"' + text.replace('"', '""') + '"'
    return text


def _cells(column: Any, separator: str, missing: str) -> list[str]:
    if column.dtype.kind == "f":
        # Spelling is the slow part, and a ranking often holds a score several times in a row.
        fresh = np.append(True, (column[1:] != column[:-1]) | (column[1:] == 0))
        numbers = np.array(list(map(repr, column[fresh].tolist())), dtype=object)
        numbers[np.isnan(column[fresh])] = missing
        return numbers[fresh.cumsum() - 1].tolist()
    codes, values = pd.factorize(column)
    spelled = [*(_cell(value, separator) for value in values), missing]
    return np.array(spelled, dtype=object)[codes].tolist()


def _typed(cells: "pd.Series[Any]", text: bool) -> Any:
    codes, values = pd.factorize(cells.to_numpy())
    if not text and len(values) and set(values) <= {"True", "False"}:
        return (values == "True")[codes]
    if text or not all(map(_PLAIN_NUMBER.fullmatch, values)):
        return np.array([unguard(value) for value in values], dtype=object)[codes]
    if all(value.lstrip("-").isdigit() for value in values):
        return np.array([int(value) for value in values])[codes]
    return np.array([float(value or "nan") for value in values])[codes]


def _write_workbook(frame: pd.DataFrame, file: BinaryIO, missing: str) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    if any(size > most for size, most in zip(frame.shape, _SHEET_LIMITS, strict=True)):
        raise InputError("{:,} × {:,} cells do not fit an xlsx sheet; use TSV".format(*frame.shape))
    book = Workbook(write_only=True)
    sheet = book.create_sheet("table")

    def typed(value: Any) -> Any:
        if pd.isna(value):
            return missing or None
        number = isinstance(value, int | float) and not isinstance(value, bool)
        # Given a number, openpyxl drops its last digit; given `=1+1`, it writes a formula.
        text = str(value)
        cell = WriteOnlyCell(sheet, guard(text) if text.startswith("'") else text)
        cell.data_type = "n" if number and np.isfinite(value) else "s"
        return cell

    sheet.append([typed(name) for name in frame.columns])
    for row in frame.itertuples(index=False, name=None):
        sheet.append([typed(value) for value in row])
    book.save(file)
