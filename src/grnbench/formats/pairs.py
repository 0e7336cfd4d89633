"""What networks and ranked edges share: a list of pairs of genes, or a matrix of them."""

import re
from collections.abc import Container
from dataclasses import dataclass

import numpy as np
import pandas as pd

from grnbench.core.arrays import Floats, Ints
from grnbench.core.errors import InputError, listing
from grnbench.core.limits import check_gene_count
from grnbench.formats.cells import Cells
from grnbench.formats.header import keyword
from grnbench.formats.layout import require_distinct
from grnbench.formats.numbers import is_number, number
from grnbench.formats.sheet import FrameSheet, Sheet
from grnbench.formats.signs import sign_of

REGULATOR = (
    *("regulator", "regulators", "regulatorygene", "regulatorgene", "regulatorname", "tf"),
    *("transcriptionfactor", "tfname", "sourcegenesymbol", "source", "sourcegene", "sourcenode"),
    *("src", "from", "fromnode", "parent", "gene1", "genea", "node1", "v1"),
)
TARGET = (
    *("target", "targets", "targetgene", "regulatedgene", "regulatedname", "targetname", "tg"),
    *("targetgenesymbol", "targetnode", "dst", "to", "tonode", "child", "gene2", "geneb"),
    *("node2", "v2", "gene"),
)
HEADINGS = frozenset(REGULATOR + TARGET)


def find_column(header: list[str], names: tuple[str, ...]) -> int | None:
    """Find the column under the first of `names` that the header has."""
    words = [keyword(heading) for heading in header]
    return next((words.index(name) for name in names if name in words), None)


@dataclass(frozen=True, eq=False)
class Pairs:
    """One entry a row. A row that names a single gene is not among them, though its gene is."""

    genes: tuple[str, ...]
    regulators: Ints
    targets: Ints
    cells: Cells
    others: list[int]
    """The columns after or between the two of genes, in which a sign or a score may be."""


def read_matrix(sheet: Sheet) -> tuple[tuple[str, ...], Floats] | None:
    """Read a table whose row regulates the column, if it is one. Rows that it lacks are NaN."""
    corner, *targets = sheet.header
    while targets and not targets[-1]:
        targets.pop()
    names = sheet.peek(0)
    labelled = set(names) <= set(targets) or not (corner or any(map(is_number, names)))
    if not names or not labelled or is_number(corner) or len(targets) < 2:
        return None
    listed = find_column(targets, REGULATOR) is not None and find_column(targets, TARGET)
    cells = [cell for column in (1, 2) for cell in sheet.peek(column)]
    if listed or any(number(cell) is None and cell not in ("True", "False") for cell in cells):
        return None
    check_gene_count(len(targets))
    table = sheet.read(text=[0])
    table = table.take(table.text(0) != "")
    regulators = table.text(0).tolist()
    for side in (regulators, targets):
        require_distinct(side, sheet.name)
    genes = pd.Index(dict.fromkeys(targets + regulators).keys())
    check_gene_count(len(genes))
    block = table.frame.iloc[:, 1 : len(targets) + 1]
    matrix = np.full((len(genes), len(genes)), np.nan)
    matrix[genes.get_indexer(pd.Index(regulators)), : len(targets)] = (
        block
        if set(cells) <= {"True", "False"}
        else table.numbers(range(1, len(targets) + 1), finite=False)
    )
    return tuple(genes), matrix


def read_pairs(sheet: Sheet, numeric: Container[str] | None = None) -> Pairs:
    """Read a list of pairs. The other columns are text, but for those with `numeric` headings.

    If `numeric` is given, so are columns that have no heading.
    """
    regulator, target, headed = _gene_columns(sheet)
    columns = range(len(sheet.header))
    words = [keyword(heading) if headed else "" for heading in sheet.header]
    numbers = [c for c in columns if numeric is not None and (not words[c] or words[c] in numeric)]
    cells = sheet.read({*columns} - {*numbers} | {regulator, target}, headed)
    others = [
        column
        for column in columns
        if column not in (regulator, target) and (column > min(regulator, target) or words[column])
    ]
    (first, regulators), (second, targets) = cells.coded(regulator), cells.coded(target)
    genes = tuple(name for name in dict.fromkeys(regulators + targets) if name)
    position = {gene: index for index, gene in enumerate(genes)} | {"": -1}
    rows = np.array([position[name] for name in regulators], dtype=np.intp)[first]
    ends = np.array([position[name] for name in targets], dtype=np.intp)[second]
    whole = (rows >= 0) & (ends >= 0)
    if not whole.all():
        _refuse_half_edges(cells.take((rows >= 0) != (ends >= 0)), others)
        cells, rows, ends = cells.take(whole), rows[whole], ends[whole]
    _refuse_several_networks(cells)
    return Pairs(genes, rows, ends, cells, others)


def _gene_columns(sheet: Sheet) -> tuple[int, int, bool]:
    """Find the regulators and the targets, and tell whether the first row is a header."""
    header = sheet.header
    regulator, target = find_column(header, REGULATOR), find_column(header, TARGET)
    if regulator is not None and target is not None and not _toy_genes(sheet, regulator, target):
        return regulator, target, True
    named = [column for column, cell in enumerate(header) if cell]
    if len(named) < 2:
        raise InputError(f"{sheet.name} needs two columns of genes, regulator and target")
    first, second, *rest = named
    if rest and _holds_signs(sheet.peek(second)) and not _holds_values(sheet.peek(rest[0])):
        second, rest = rest[0], [second]
    headed = isinstance(sheet, FrameSheet) or _is_header(sheet, first, second, rest)
    fractions = any(is_number(cell) and not cell.isdigit() for cell in sheet.peek(second))
    valued = {keyword(header[first]), keyword(header[second])} & {"sign", "score", "weight"}
    if valued or (fractions and all(map(is_number, filter(None, sheet.peek(second))))):
        raise InputError(
            f"{sheet.name} starts with {listing(header, 3)}, and has numbers where genes belong; "
            "it needs the columns regulator and target"
        )
    if headed and (target == first or regulator == second):
        first, second = second, first
    return first, second, headed


def _toy_genes(sheet: Sheet, regulator: int, target: int) -> bool:
    """Tell whether Gene1 and Gene2, which are headings to BEELINE, are genes of a first edge."""
    ends = {sheet.header[regulator], sheet.header[target]}
    if not all(re.fullmatch(r"(gene|node|v)[12ab]", keyword(end)) for end in ends):
        return False
    recur = not ends.isdisjoint(sheet.peek(regulator) + sheet.peek(target))
    return recur or any(map(is_number, sheet.header))


def _is_header(sheet: Sheet, first: int, second: int, rest: list[int]) -> bool:
    """Tell a header in words that we do not know from a first edge, however badly typed."""
    row = sheet.header
    if {row[first], row[second]} & {*sheet.peek(first), *sheet.peek(second)}:
        return False
    if row[first:] in (["0", "1"], ["0", "1", "2"]):  # pandas' names for unnamed columns
        return not _holds_values(sheet.peek(first))
    return bool({keyword(row[first]), keyword(row[second])} & {"regulator", "target"}) or any(
        _holds_values(sheet.peek(column))
        and not _holds_values([row[column]])
        and not re.search(r"^#|\d[.,]\d", row[column])
        for column in rest
    )


def _holds_signs(cells: list[str]) -> bool:
    return bool(cells) and all(sign_of(cell) and not cell.isdigit() for cell in cells)


def _holds_values(cells: list[str]) -> bool:
    return any(cells) and all(number(c) is not None or sign_of(c) is not None for c in cells)


def _refuse_half_edges(cells: Cells, others: list[int]) -> None:
    for column in others:
        if len(valued := np.flatnonzero(cells.text(column) != "")):
            raise cells.error(valued[0], "an edge needs both a regulator and a target")


def _refuse_several_networks(cells: Cells) -> None:
    column = find_column(list(cells.header), ("network",))
    if column is not None and (count := len(cells.coded(column)[1])) > 1:
        raise InputError(f"{cells.name} holds {count} networks; give one to a file")
