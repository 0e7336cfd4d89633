"""Render pages."""

from base64 import b64encode
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from grnbench.core.atomic import replacing

MEDIA = {".svg": "image/svg+xml", ".png": "image/png"}
FIGURE_SUFFIXES = (".pdf", ".svg", ".png", ".tsv")


def render(template: str, **values: Any) -> str:
    """Fill a template. Every value is escaped."""
    return _templates().get_template(template).render(**values)


def study_page(contents: dict[str, Any], folder: Path, published: bool = False) -> str:
    """Render a study's page. It holds its pictures, unless it is published beside them."""
    figures = []
    for figure in contents["figures"]:
        files = [folder / "figures" / f"{figure['name']}{suffix}" for suffix in FIGURE_SUFFIXES]
        files = [file for file in files if file.exists()]
        picture = min((f for f in files if f.suffix in MEDIA), key=lambda f: f.stat().st_size)
        source = f"figures/{picture.name}" if published else _embedded(picture)
        figures.append(figure | {"source": source, "files": [file.name for file in files]})
    found = {"figures": figures, "files": [f for f in contents["files"] if (folder / f).exists()]}
    return render("report.html", **contents | found, published=published)


def write_text(path: Path, text: str) -> None:
    """Write a file whole or not at all."""
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


def _embedded(picture: Path) -> str:
    return f"data:{MEDIA[picture.suffix]};base64,{b64encode(picture.read_bytes()).decode()}"


@cache
def _templates() -> Environment:
    return Environment(
        loader=PackageLoader("grnbench.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
