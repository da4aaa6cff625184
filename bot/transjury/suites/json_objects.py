"""The base of every object in a suite's JSON files, whose keys are in camel case."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel

ZeroToOne = Annotated[float, Field(ge=0, le=1, strict=True)]


class JsonObject(BaseModel):
    """A frozen model that keeps unknown keys, and takes a known key in any spelling."""

    model_config = ConfigDict(
        frozen=True,
        extra="allow",
        alias_generator=to_camel,
        serialize_by_alias=True,
        allow_inf_nan=False,
        defer_build=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _respell_keys(cls, fields: Any) -> Any:
        """Read `pass_threshold` as `passThreshold`, and drop the keys whose value is null.

        As an unknown key, it would silently leave the default in force.
        """
        if not isinstance(fields, dict):
            return fields
        key_by_letters = {_letters(name): to_camel(name) for name in cls.model_fields}
        respelt: dict[str, Any] = {}
        for typed, value in fields.items():
            key = key_by_letters.get(_letters(typed)) or typed
            if key in respelt:
                raise ValueError(f"'{key}' is set twice")
            if value is not None:
                respelt[key] = value
        return respelt


def _letters(key: str) -> str:
    return "".join(filter(str.isalnum, key)).casefold()
