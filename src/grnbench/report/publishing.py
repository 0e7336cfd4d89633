"""Copy finished studies into a small static site."""

import json
import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from PIL import Image

from grnbench.report.page import render, study_page, write_text

STUDY_BYTES = 1_300_000
"""What a study's folder is filled up to, so that seven of them stay under 10 MB."""
MAIN_TABLES = ("table1", "variants", "leaderboard", "accuracy")

_FOLDERS = re.compile(
    r"(?<![^\s'\"(\[{=,:])(?:~|\.\.)?/(?:[^\s/'\"<>]+(?: [^\s/'\"<>]+)*?/)+(?=\S)"
)


def publish(results: Path) -> list[str]:
    """Refresh `published/` from the finished studies, and name them. Other studies stay."""
    site = results / "published"
    site.mkdir(parents=True, exist_ok=True)
    finished = [marker.parent for marker in sorted(results.glob("*/.complete"))]
    finished = [folder for folder in finished if (folder / "report.json").exists()]
    for folder in finished:
        with TemporaryDirectory(prefix=".", dir=results) as scratch:
            _snapshot(folder, Path(scratch, folder.name))
            shutil.rmtree(site / folder.name, ignore_errors=True)
            Path(scratch, folder.name).rename(site / folder.name)
    cards = {p.parent.name: json.loads(p.read_bytes()) for p in sorted(site.glob("*/card.json"))}
    first = sorted(cards, key=lambda name: not name.startswith("table1"))
    write_text(
        site / "index.html", render("index.html", cards={name: cards[name] for name in first})
    )
    return [folder.name for folder in finished]


def _snapshot(folder: Path, copy: Path) -> None:
    """Copy what the page shows; then, as there is room, the main tables and the smallest files."""
    contents = _without_folders(json.loads((folder / "report.json").read_bytes()))
    (copy / "figures").mkdir(parents=True)
    pictures = [f"figures/{figure['name']}" for figure in contents["figures"]]
    for number, picture in enumerate(pictures):
        small = copy / f"{picture}.png"
        with Image.open(folder / f"{picture}.png") as image:
            colours = image.convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE)
            colours.save(small, optimize=True, dpi=image.info["dpi"])
        if number and (folder / f"{picture}.svg").stat().st_size < small.stat().st_size:
            small.unlink()
            shutil.copyfile(folder / f"{picture}.svg", copy / f"{picture}.svg")
    card = {key: contents[key] for key in ("title", "findings")} | {"pictures": pictures[:1]}
    write_text(copy / "card.json", json.dumps(card, indent=1) + "\n")
    write_text(copy / "index.html", study_page(contents, copy, published=True))
    room = STUDY_BYTES - sum(file.stat().st_size for file in copy.rglob("*.*"))
    extras = contents["files"] + [p + suffix for p in pictures for suffix in (".pdf", ".tsv")]
    sizes = {name: (folder / name).stat().st_size for name in extras}
    for name in sorted(sizes, key=lambda name: (not name.startswith(MAIN_TABLES), sizes[name])):
        if sizes[name] <= room or name.endswith(".md"):
            room -= sizes[name]
            shutil.copyfile(folder / name, copy / name)
    write_text(copy / "index.html", study_page(contents, copy, published=True))


def _without_folders(value: Any) -> Any:
    """Cut each path from outside the study's folder down to its file name."""
    if isinstance(value, dict):
        return {key: _without_folders(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(_without_folders, value))
    return _FOLDERS.sub("", value) if isinstance(value, str) else value
