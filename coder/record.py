"""What every part of a study file has in common."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, model_validator

Values = dict[str, Any]
"""Settings as a file holds them, before they are checked."""
BLANK: tuple[object, ...] = (None, "", [], {})


def one_or_many(given: Any) -> Any:
    return given if isinstance(given, list | tuple) else [given]


Texts = Annotated[list[str], BeforeValidator(one_or_many)]


class Record(BaseModel):
    """A part of a study file. Scalars arrive as text, so that a group named `10` or `no` keeps its spelling."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        str_strip_whitespace=True,
        use_attribute_docstrings=True,
        defer_build=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _blank_means_default(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        # Other programs write a blank as null, but a required name may well be that word.
        blanks = {name: (None,) if field.is_required() else (None, "null") for name, field in cls.model_fields.items()}
        return {key: value for key, value in given.items() if value not in blanks.get(key, ())}
