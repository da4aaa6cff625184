"""Which of the configured models have their keys."""

from collections.abc import Container

from transjury.llm.models import aliases
from transjury.records.config import Config
from transjury.setup.doctor.results import Diagnosis, fail, ok
from transjury_providers import key_variable

SECRETS_PAGE = "Settings > Secrets and variables > Actions"


def check_keys(config: Config, names: Container[str], where: str) -> Diagnosis:
    """Pass if at least one model has its key. `names` are the secrets or variables that are set."""
    ready = []
    missing = []
    for alias, model in aliases(config).items():
        key = key_variable(model)
        if key is None or key in names:
            ready.append(alias)
        else:
            missing.append(f"{key} ({alias})")
    if not ready:
        advice = f"Under {SECRETS_PAGE}, add one of: {', '.join(missing)}."
        return fail(f"No model has its key {where}. {advice}")
    text = f"Ready {where}: {', '.join(ready)}."
    if missing:
        text += f" Not set: {', '.join(missing)}."
    return ok(text)
