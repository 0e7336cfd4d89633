"""Write a study's readable tables, its figures and its page."""

import json
from pathlib import Path

from grnbench.jobs.support import Job
from grnbench.report.contents import contents, documents
from grnbench.report.gallery import draw_all
from grnbench.report.page import render, study_page, write_text
from grnbench.report.results import Results
from grnbench.report.style import Style


def write_report(job: Job, folder: Path, processes: int) -> None:
    """`job` holds the study's `style`, and the `credits` of its methods and estimators."""
    results = Results(folder, Style(**job["style"]), job["credits"])
    for name in ("figures", "captions"):
        (folder / name).mkdir(exist_ok=True)
    for name in ("table1.md", "table1.tex", "leaderboard.tex"):
        (folder / name).unlink(missing_ok=True)
    for name, text in documents(results).items():
        write_text(folder / name, text)
    said = contents(results, draw_all(results, processes))
    for figure in said["figures"]:
        write_text(folder / "captions" / f"{figure['name']}.html", render("caption.html", **figure))
    write_text(folder / "report.json", json.dumps(said))
    write_text(folder / "report.html", study_page(said, folder))
