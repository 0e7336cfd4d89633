"""Write a study's readable tables, its figures and its page."""

from pathlib import Path

from grnbench.core.atomic import replacing
from grnbench.report.results import Results
from grnbench.report.tables import leaderboard_markdown, table1_markdown


def write_report(folder: Path) -> None:
    """Write the tables."""
    results = Results(folder)
    texts = {"leaderboard.md": leaderboard_markdown(results), "report.html": ""}
    if results.reading:
        texts["table1.md"] = table1_markdown(results)
    for name, text in texts.items():
        with replacing(folder / name) as scratch:
            scratch.write_text(text, encoding="utf-8")
