"""What the headings of an expression table mean, and whether its genes are rows or columns."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import lru_cache
from pathlib import Path

from grnbench.core.errors import InputError, listing, notify, unknown
from grnbench.formats.header import keyword
from grnbench.formats.numbers import is_number
from grnbench.formats.sheet import FrameSheet, Sheet

LABELS = ("series", "time", "perturbed")

_UNITS = r"(s|secs?|seconds?|mins?|minutes?|h|hrs?|hours?|d|days?)"
_ROLES = re.compile(
    r"(?P<series>series)|(?P<perturbed>perturbed)|(?P<pseudotime>pseudotime\d*)"
    rf"|(?P<time>(time(points?)?(/?{_UNITS})?|minutes|hours?|days?)([(\[].*[)\]])?)"
    r"|(?P<replicate>replicate|experiment)"
    r"|(?P<sample>(sample|cell)s?(id|name|no|number)?|barcode|batch|condition|index)"
)
_GENES = re.compile(
    r"(genes?|features?|probes?|probeset|transcripts?|locus)(ids?|names?|symbols?|shortname|tag)?"
    r"|(hgnc|mgi)?symbol|(ensembl|entrez)(gene)?(id)?|orf|idref"
)
_SAMPLE_NAME = re.compile(
    r"(sample|cell|rep|exp|array|time|gsm|[sed]rr|[st])[\s_.-]?\d+([\s_.-].*)?|[acgt]{12,}.*",
    re.IGNORECASE,
)


@lru_cache(maxsize=2**16)
def role_of(heading: str) -> str | None:
    """Tell what a heading says about samples. None for the name of a gene."""
    found = _ROLES.fullmatch(keyword(heading))
    return found.lastgroup if found else None


@lru_cache(maxsize=2**16)
def names_genes(heading: str) -> bool:
    """Tell whether a heading announces the names of genes."""
    return bool(_GENES.fullmatch(keyword(heading)))


def escape(gene: str) -> str:
    """Put an apostrophe before a gene's name that would read as a keyword."""
    return f"'{gene}" if _reserved(gene) else gene


def unescape(heading: str) -> str:
    """Undo `escape`."""
    return heading[1:] if heading.startswith("'") and _reserved(heading) else heading


def _reserved(name: str) -> bool:
    bare = name.lstrip("'")
    return bool(role_of(bare)) or names_genes(bare) or bare.lower() in ("t", "id")


def require_distinct(genes: Sequence[str], name: str) -> None:
    """Refuse a table that has a gene twice."""
    if len(set(genes)) < len(genes):
        twice = [gene for gene, count in Counter(genes).items() if count > 1]
        raise InputError(f"{name} has more than one gene named {listing(twice)}; rename or merge")


def name_column(sheet: Sheet) -> int:
    """Find the column that names the rows. It is the first, unless that holds only numbers."""
    header, first = sheet.header, sheet.peek(0)
    if _holds_words(first) or names_genes(header[0]) or role_of(header[0]) in LABELS:
        return 0
    marked = [c for c, name in enumerate(header) if role_of(name) == "sample" or names_genes(name)]
    counted = not header[0] and len(header) > 1
    likely = [*marked, 1] if counted else marked
    return next((column for column in likely if _holds_words(sheet.peek(column))), 0)


def genes_in_rows(
    sheet: Sheet, asked: str | None, genes: Collection[str], samples: Collection[str]
) -> bool:
    """Decide from what the user asked, else from the table and the names that other inputs give."""
    if asked is not None:
        if asked.lower() not in ("rows", "columns"):
            raise unknown("place for the genes", asked, ("rows", "columns"))
        return asked.lower() == "rows"
    column = name_column(sheet)
    across = list(sheet.header)
    corner = across.pop(column)
    down = sheet.peek(column)
    if names_genes(corner):
        return True
    if (
        role_of(corner) == "time"
        and _holds_words(down)
        and all(map(is_number, filter(None, across)))
    ):
        return True
    if any(role_of(name) in LABELS for name in down):
        return True
    if not _holds_words(down) or any(map(role_of, sheet.header)):
        return False
    if isinstance(sheet, FrameSheet) and not column and not set(across) & set(samples):
        return False
    return _by_names(sheet.name, [name for name in across if name], down, genes, samples)


def _by_names(
    name: str, across: list[str], down: list[str], genes: Collection[str], samples: Collection[str]
) -> bool:
    rows = bool(set(down) & set(genes) or set(across) & set(samples))
    if rows != bool(set(across) & set(genes) or set(down) & set(samples)):
        return rows
    if Path(name).name.lower().startswith("expressiondata."):  # BEELINE's name for its tables
        return True
    rows = all(_SAMPLE_NAME.fullmatch(cell) or is_number(cell) for cell in across)
    if rows != all(map(_SAMPLE_NAME.fullmatch, down)):
        side, found = ("rows", down) if rows else ("columns", across)
        notify(f"{name}: going by their names, the genes are the {side} ({listing(found[:3])})")
        return rows
    raise InputError(
        f"{name}: the genes may be the rows ({listing(down[:2])}) or the columns "
        f"({listing(across[:2])}); say which with --genes-in (genes_in), "
        "or write `gene` or `sample` in the first cell"
    )


def _holds_words(cells: list[str]) -> bool:
    named = [cell for cell in cells if cell and cell.lower() not in ("na", "nan")]
    return 2 * sum(map(is_number, named)) < len(named)
