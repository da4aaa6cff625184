"""Which of the configured models have their keys."""

from collections.abc import Container

from transjury.llm.models import aliases
from transjury.records.config import Config
from transjury.setup.doctor import Outcome
from transjury_providers import key_variable

SECRETS_PAGE = "Settings > Secrets and variables > Actions"


def check_keys(config: Config, names: Container[str], where: str) -> Outcome:
    """`names` are those of the secrets or variables that are set. One usable model will do."""
    needed = {alias: key_variable(model) for alias, model in aliases(config).items()}
    ready = [alias for alias, key in needed.items() if key is None or key in names]
    lacking = ", ".join(f"{key} ({alias})" for alias, key in needed.items() if alias not in ready)
    return (
        ready,
        f"Ready {where}: {', '.join(ready)}." + (f" Not set: {lacking}." if lacking else ""),
        f"No model has its key {where}. Under {SECRETS_PAGE}, add one of: {lacking}.",
    )
