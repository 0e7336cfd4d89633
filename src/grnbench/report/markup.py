"""Tables as Markdown and as LaTeX. Whatever users call things stays text in both."""

import re
import textwrap

from pylatexenc.latexencode import unicode_to_latex
from tabulate import tabulate

from grnbench.report.tables import Table

LINE = 96


def markdown(table: Table) -> str:
    """Write a table that reads well both in a terminal and rendered."""
    rows = [list(map(_plain, row)) for row in table.rows]
    align = ["left" if side == "l" else "right" for side in table.align]
    grid = tabulate(rows, table.head, "pipe", colalign=align, disable_numparse=True)
    notes = [textwrap.fill(_plain(note), LINE, break_on_hyphens=False) for note in table.notes]
    return "\n\n".join([f"## {_plain(table.title)}", grid, *notes]) + "\n"


def latex(table: Table) -> str:
    """Write a float for `\\input`, which needs the package booktabs."""

    def row(cells: list[str]) -> str:
        return "  " + " & ".join(map(_typeset, cells)) + r" \\"

    lines = [
        r"\begin{table}",
        r"\centering\footnotesize\setlength{\tabcolsep}{4pt}",
        rf"\caption{{{_typeset(table.title)}. {_typeset(' '.join(table.notes))}}}",
        r"\smallskip",
        rf"\begin{{tabular}}{{@{{}}{table.align}@{{}}}}",
        *(r"  \toprule", row(table.head), r"  \midrule", *map(row, table.rows), r"  \bottomrule"),
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _plain(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|$~]|&(?=\S)", r"\\\g<0>", " ".join(text.split()))


def _typeset(text: str) -> str:
    minus = re.sub(r"^-(?=\d)", "−", " ".join(text.split()))
    return unicode_to_latex(minus, unknown_char_warning=False)
