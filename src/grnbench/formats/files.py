"""Turn a file into text."""

import csv
import gzip
import io
import sys
import warnings
import zlib
from datetime import date
from os import PathLike
from pathlib import Path

from grnbench.core.errors import InputError, listing, notify

FilePath = str | PathLike[str]

WORKBOOKS = (".xlsx", ".xlsm")
_UNREAD = (".xls", ".ods", ".numbers", ".rds", ".rdata", ".rda", ".mat", ".parquet", ".zip")


def suffix_of(path: FilePath) -> str:
    """Give the suffix that names a file's format: in lower case, and before any `.gz`."""
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix


def is_gzip(path: FilePath) -> bool:
    """Tell whether a file's name says that it is compressed."""
    return Path(path).suffix.lower() == ".gz"


def require_table_name(path: FilePath) -> None:
    """Refuse to write a table under a suffix that promises another format."""
    if (suffix := suffix_of(path)) in (*_UNREAD, ".graphml", ".sif", ".h5ad", ".json"):
        raise InputError(f"{path}: a table is written as .tsv, .csv or .xlsx, not {suffix}")


def read_text(path: FilePath) -> str:
    """Read UTF-8 text, compressed or not. A workbook becomes tab-separated text.

    `-` is standard input.
    """
    if suffix_of(path) in _UNREAD:
        raise InputError(f"{path}: {suffix_of(path)} is not read; save it as TSV, CSV or xlsx")
    try:
        if path == "-":
            return io.StringIO(sys.stdin.buffer.read().decode("utf-8-sig"), newline=None).read()
        if suffix_of(path) in WORKBOOKS:
            return _workbook_text(path)
        with (gzip.open if is_gzip(path) else open)(path, "rt", encoding="utf-8-sig") as file:
            return file.read()
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8, or as xlsx") from None
    except (OSError, EOFError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read {path}: {reason}") from None


def _workbook_text(path: FilePath) -> str:
    from zipfile import BadZipFile

    from openpyxl import load_workbook

    content = io.BytesIO(Path(path).read_bytes())
    sheets = {}
    try:
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions that it drops
            for sheet in load_workbook(content, read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()
                if sheet.sheet_state == "visible":
                    sheets[sheet.title] = list(sheet.values)
    except (BadZipFile, KeyError, SyntaxError, ValueError) as error:
        raise InputError(f"{path} is not an xlsx workbook: {error}") from None
    sizes = {
        title: sum(c is not None for row in rows for c in row) for title, rows in sheets.items()
    }
    filled = [title for title, size in sizes.items() if size]
    if not filled:
        return ""
    fullest = max(filled, key=sizes.__getitem__)
    if len(filled) > 1:
        notify(f"{path} has the sheets {listing(filled)}; only {fullest}, the fullest, is read")
    rows = sheets[fullest]
    if dates := [cell for row in rows for cell in row if isinstance(cell, date)]:
        notify(
            f"{path} holds dates, such as {dates[0]:%Y-%m-%d}; check that none was a gene's name"
        )
    width = max(map(len, rows))
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    writer.writerows([*row, *[None] * (width - len(row))] for row in rows)
    return text.getvalue()
