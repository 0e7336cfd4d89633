"""The look of the figures, as a study sets it."""

from pydantic import BaseModel, ConfigDict


class Style(BaseModel):
    """One style for all figures."""

    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True)
