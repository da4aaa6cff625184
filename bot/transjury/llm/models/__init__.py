"""Which model is meant: by a name in a command, by a suite's provider and id, or as its judge."""

from transjury.llm.models.judges import choose_judge, judge_provider
from transjury.llm.models.names import (
    aliases,
    configured,
    display_name,
    resolve_model,
    retirement_notes,
)
from transjury.llm.models.providers import NotSetUpError, model_at, require_key, vendor_behind

__all__ = [
    "NotSetUpError",
    "aliases",
    "choose_judge",
    "configured",
    "display_name",
    "judge_provider",
    "model_at",
    "require_key",
    "resolve_model",
    "retirement_notes",
    "vendor_behind",
]
