from typing import Literal

import pytest

from grnbench.core.errors import InputError
from grnbench.core.specs import Count, Positive, parameters_of, settings_in


def example(
    data, k: Count = 4, h: Positive | None = None, cut: Literal["width"] = "width", on=True
):
    pass


PARAMETERS = parameters_of(example)


def test_values_take_the_type_of_their_parameter():
    settings = settings_in("x: k=2, h=1e-3,cut=Width,on=no", PARAMETERS)
    assert settings == {"k": 2, "h": 0.001, "cut": "width", "on": False}


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("x:k=0", "k must be at least 1"),
        ("x:k=2.5", "k must be a whole number"),
        ("x:h=0", "h must be above 0"),
        ("x:h=nan", "h must be a number"),
        ("x:kk=1", "nearest valid choice is 'k'"),
        ("x:cut=wide", "nearest valid choice is 'width'"),
        ("x:4", "expected key=value"),
        ("x:k=1,k=2", "k is set twice"),
    ],
)
def test_a_mistake_is_named(spec, message):
    with pytest.raises(InputError, match=message):
        settings_in(spec, PARAMETERS)
