"""Table 1 and the leaderboard, for reading."""

import pandas as pd
from tabulate import tabulate

from grnbench.evaluation.table1 import distance
from grnbench.report.results import Results


def table1_markdown(results: Results) -> str:
    """Write ours beside the paper's."""
    assert results.reading
    cells = results.table("table1")
    rows = [
        [
            *(row.collection, f"{row.measure.upper()}, {row.estimator}"),
            *(f"{row.mean:.3f} ({row.sd:.3f})", f"{row.paper_mean:.3f} ({row.paper_sd:.3f})"),
            *(f"{row.difference:+.3f}", f"{row.directed_mean:.3f}" * (row.measure == "te")),
        ]
        for row in cells.itertuples()
    ]
    head = ["Collection", "Measure", "Ours (sd)", "Paper (sd)", "Difference", "Directed TE"]
    table = tabulate(rows, head, "github", disable_numparse=True)
    return f"{table}\n\nRMSE from the paper: {distance(cells):.3f}. {results.reading.note}\n"


def leaderboard_markdown(results: Results) -> str:
    """Write each leaderboard."""
    board: pd.DataFrame = results.table("leaderboard")
    shown = [*results.board_keys, "rank", "method", "estimator", "auroc", "aupr", "beats_controls"]
    return board.reindex(columns=shown).to_markdown(index=False, floatfmt=".3f") + "\n"
