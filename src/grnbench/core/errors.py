"""How grnbench tells users about their input."""

import difflib
import sys
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager


class InputError(ValueError):
    """A mistake in the user's input. The message is one line that names the cause."""


class NotApplicable(InputError):
    """A method cannot run on this experiment: a study lists it as skipped, with this reason."""


class Notice(UserWarning):
    """Something about the input that the user should know, though the result stands."""


def notify(message: str) -> None:
    """Issue a `Notice`."""
    warnings.warn(message, Notice, stacklevel=2)


@contextmanager
def collecting_notices() -> Iterator[list[str]]:
    """Yield a list that holds the block's notices once it ends. Other warnings go to stderr."""
    notices: list[str] = []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", Notice)
        yield notices
    for warning in caught:
        if warning.category is not Notice:
            print(warning.message, file=sys.stderr)
    notices += dict.fromkeys(str(each.message) for each in caught if each.category is Notice)


def unknown(kind: str, name: object, choices: Iterable[str]) -> InputError:
    """Make the error for a name that is none of `choices`, pointing to the nearest one."""
    nearest = difflib.get_close_matches(str(name).lower(), list(choices), n=1, cutoff=0)
    hint = f"the nearest valid choice is {nearest[0]!r}" if nearest else "there are none"
    return InputError(f"unknown {kind} {name!r}; {hint}")


def listing(names: Sequence[str], most: int = 10) -> str:
    """Join names for a message, counting those past `most`."""
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest
