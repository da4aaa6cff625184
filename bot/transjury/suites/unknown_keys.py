"""Warnings about the keys of a test case that have no effect, but look as if they should."""

from difflib import get_close_matches

from pydantic.alias_generators import to_camel

from transjury.suites.cases import CaseConfig, Evaluation, Input, JudgeSettings
from transjury.suites.json_objects import JsonObject

_PLACES: dict[str, type[JsonObject]] = {
    "config": CaseConfig,
    "each input": Input,
    "evaluation": Evaluation,
    "evaluation.judgeConfig": JudgeSettings,
}
# These stand in several places, so we cannot tell where a stray one belongs.
_COMMON_KEYS = ("id", "type", "provider")


def unknown_key_warnings(json_object: JsonObject, path: str = "") -> list[str]:
    """Return a warning for each misspelt or misplaced key in an object, or in those inside it."""
    unset_fields = type(json_object).model_fields.keys() - json_object.model_fields_set
    unset_keys = [to_camel(name) for name in unset_fields]
    warnings = []
    for key in json_object.model_extra or ():
        place = _right_place(key)
        if place:
            warnings.append(f"{path}{key} has no effect there; it belongs in {place}.")
        for near in get_close_matches(key[:80], unset_keys, n=1, cutoff=0.7):
            warnings.append(f"{path}{key} is unknown and has no effect; did you mean '{near}'?")

    for name, value in vars(json_object).items():
        items = value if isinstance(value, tuple) else (value,)
        for item in items:
            if isinstance(item, JsonObject):
                warnings += unknown_key_warnings(item, f"{path}{to_camel(name)}.")
    return warnings


def _right_place(key: str) -> str | None:
    """Return the place in a case where this key has an effect, if there is one."""
    if key in _COMMON_KEYS:
        return None
    for place, model in _PLACES.items():
        if key in map(to_camel, model.model_fields):
            return place
    return None
