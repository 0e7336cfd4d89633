"""Turn a mistake in a study into one line that names the key."""

import typing
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from grnbench.core.errors import InputError, unknown

Model = TypeVar("Model", bound=BaseModel)


@contextmanager
def at(*keys: object) -> Iterator[None]:
    """Prefix errors in the block with where they are."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{'.'.join(map(str, keys))}: {error}") from None


def checked(model: type[Model], raw: Any, *keys: object, others: Sequence[str] = ()) -> Model:
    """Validate the mapping found at `keys`. `others` are further keys that are valid there."""
    try:
        return model.model_validate(raw)
    except ValidationError as failure:
        # A misspelt key also leaves the right one missing; the misspelling is the cause.
        error = min(failure.errors(), key=lambda error: error["type"] != "extra_forbidden")
    place = [part for part in error["loc"] if isinstance(part, str) and "[" not in part]
    if error["type"] == "extra_forbidden":
        valid = [*_model_at(model, place[:-1]).model_fields, *others]
        problem = str(unknown("key", place.pop(), valid))
    elif error["type"] == "literal_error":
        choices = error["ctx"]["expected"].replace(" or ", ", ").replace("'", "").split(", ")
        problem = str(unknown("value", error["input"], choices))
    elif error["type"] == "value_error":
        problem = str(error["ctx"]["error"])
    elif error["type"] == "missing":
        problem = "this key is required"
    elif error["type"] in ("model_type", "dict_type"):
        problem = f"expected keys with values, not {error['input']!r}"
    else:
        problem = f"{error['msg'].removeprefix('Input ')}, not {error['input']!r}"
    where = ".".join(map(str, [*keys, *place]))
    raise InputError(f"{where}: {problem}" if where else problem)


def _model_at(model: type[BaseModel], place: Sequence[str]) -> type[BaseModel]:
    for key in place:
        if key in model.model_fields:
            model = next(_models_in(model.model_fields[key].annotation), model)
    return model


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in typing.get_args(annotation):
        yield from _models_in(argument)
