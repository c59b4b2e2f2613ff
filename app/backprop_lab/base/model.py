"""The base of every request's model."""

from itertools import islice
from typing import Any

from pydantic import BaseModel, ConfigDict, model_validator

from backprop_lab.base.errors import MOST_ERRORS


class Model(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, strict=True, allow_inf_nan=False, use_attribute_docstrings=True
    )

    @model_validator(mode="before")
    @classmethod
    def _few_unknown_fields(cls, given: Any) -> Any:
        """pydantic makes an error for each, at a thousand bytes apiece. Only a few are told."""
        known = cls.__pydantic_fields__
        if not isinstance(given, dict) or len(given) <= len(known) + MOST_ERRORS:
            return given
        unknown = islice((name for name in given if name not in known), MOST_ERRORS)
        return {name: given[name] for name in (*known, *unknown) if name in given}
