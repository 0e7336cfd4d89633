"""Safe file names for whatever users call things."""

import re

from grnbench.core.seeds import derive


def slug(name: str) -> str:
    """Keep a plain name as it is. Make any other plain, with a digest that keeps it apart."""
    if re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,47}", name):
        return name
    plain = re.sub(r"[^A-Za-z0-9-]+", "_", name).strip("_-")[:40]
    return f"{plain}_{derive(0, name) % 16**6:06x}".lstrip("_")
