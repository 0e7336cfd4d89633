"""Gather every combination's findings into the study's tables."""

import json
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from grnbench.core.atomic import replacing
from grnbench.evaluation.leaderboard import COMBINATION, board_keys, compare, rank
from grnbench.formats.tables import read_table, write_table
from grnbench.jobs.support import Job

COLUMNS = {
    "scores": ["scoring", "auroc", "aupr", "seconds"],
    "failures": ["status", "reason", "log"],
    "notices": ["notice"],
    "curves": ["scoring", "networks", "curve", "x", "mean", "low", "high"],
    "top_edges": ["regulator", "target", "score", "sign"],
    "maps": ["gene", "x", "y"],
}
"""What each table holds even when it has no rows, after the columns that say whose row it is."""


def summarise(job: Job, metrics: Sequence[str], accuracy: Sequence[str], folder: Path) -> None:
    """Write the tables, and `study.json`, which describes the study to the report."""
    manifest = job["manifest"]
    records: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for path in metrics:
        found = json.loads(Path(path).read_text())
        for name, rows in found["tables"].items():
            records[name] += [found["combination"] | row for row in rows]
    for shape in records["shapes"]:
        manifest["settings"][shape["setting"]] |= {k: shape[k] for k in ("samples", "genes")}
    tables = {name: _table(name, records[name], manifest) for name in COLUMNS}
    scores, swept, controls = tables["scores"], manifest["swept"], manifest["controls"]
    tables |= {
        "notices": tables["notices"].drop(columns=[*COMBINATION, "setting"]).drop_duplicates(),
        "summary": rank(scores, ["collection", *swept, "scoring"], controls),
        "leaderboard": rank(scores, board_keys(swept), controls),
        "comparisons": compare(scores, board_keys(swept)),
        "similarity": _similarity(records["ranks"]),
    }
    if accuracy:
        tables["accuracy"] = pd.concat(map(read_table, accuracy))
    for name in ("accuracy", "table1", "variants"):  # only some studies have these
        (folder / f"{name}.tsv").unlink(missing_ok=True)
    for name, table in tables.items():
        write_table(table.drop(columns="setting", errors="ignore"), folder / f"{name}.tsv")
    with replacing(folder / "study.json") as scratch:
        scratch.write_text(json.dumps(manifest, indent=1))


def _table(name: str, records: list[dict[str, Any]], manifest: dict[str, Any]) -> pd.DataFrame:
    """Put each record's labels in place of its numbers, and give each item of its lists a row."""
    settings = manifest["settings"]
    rows = []
    for record in sorted(records, key=lambda each: (each["setting"], each.get("network", 0))):
        setting = settings[record["setting"]]
        named = {"network": setting["networks"][record["network"]]} if "network" in record else {}
        labels = {key: "" if value is None else value for key, value in setting["labels"].items()}
        rows.append(record | labels | named)
    front = ["collection", *([] if name == "curves" else ["network"]), *COMBINATION]
    front += ["scoring"] * ("scoring" in COLUMNS[name]) + manifest["swept"]
    table = pd.DataFrame(rows, columns=None if rows else ["setting", *COLUMNS[name]])
    table = table.reindex(columns=list(dict.fromkeys([*front, *table.columns])))
    lists = [key for key, value in rows[0].items() if isinstance(value, list)] if rows else []
    return table.explode(lists).dropna(subset=lists).infer_objects() if lists else table


def _similarity(records: list[dict[str, Any]]) -> pd.DataFrame:
    """Average over settings the Spearman correlation of each two combinations' rankings."""
    by_setting: dict[int, dict[tuple[str, str], list[float]]] = defaultdict(dict)
    for record in records:
        if np.ptp(record["ranks"]):
            by_setting[record["setting"]][record["method"], record["estimator"]] = record["ranks"]
    names = [*COMBINATION, "other_method", "other_estimator"]
    rows = [
        (*first, *second, value)
        for ranks in by_setting.values()
        for first, row in zip(ranks, np.atleast_2d(np.corrcoef(list(ranks.values()))), strict=True)
        for second, value in zip(ranks, row, strict=True)
    ]
    table = pd.DataFrame(rows, columns=[*names, "spearman"])
    return table.groupby(names, sort=False, as_index=False).mean().round(9)
