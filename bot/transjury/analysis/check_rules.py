"""The checker's rules, from a benchmark's settings."""

from transjury.records.check_config import CheckConfig
from transjury.records.config import LanguagePair
from transjury_scoring import checks
from transjury_scoring.languages import language
from transjury_scoring.text import composed


def rules_for(languages: LanguagePair, allowed: CheckConfig) -> checks.Rules:
    """Return the checker's rules for the settings in `config.yaml`."""
    return checks.Rules(
        source=language(languages.source),
        target=language(languages.target),
        allow_code=tuple(map(composed, allowed.allow_code)),
        allow_links=tuple(map(composed, allowed.allow_links)),
        ignore=allowed.ignore,
    )
