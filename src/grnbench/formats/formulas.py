"""Keep text such as `=1+1` from becoming a formula when a spreadsheet opens one of our tables."""

import re

_FORMULA = re.compile(r"'*\s*(?:[=@]|[+-](?!\d*\.?\d*(?:[eE][+-]?\d+)?$))")


def guard(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would evaluate."""
    return f"'{text}" if _FORMULA.match(text) else text


def unguard(text: str) -> str:
    """Undo `guard`."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
