"""The languages, allowances and glossary that each file is checked with."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from transjury.analysis.check_rules import rules_for
from transjury.records.config import Config, LanguagePair, language_code
from transjury.records.errors import UserError
from transjury.store.files import read_text, read_yaml
from transjury_scoring.checks import Rules

if TYPE_CHECKING:
    from transjury_scoring.glossary import Matcher


@dataclass(frozen=True, kw_only=True)
class Settings:
    config: Config
    source_language: str | None = None  # as it was typed
    target_language: str | None = None
    glossary_path: Path | None = None
    require_complete: bool = False  # whether a string with no translation is a fault
    _matchers: dict[LanguagePair, "Matcher"] = field(default_factory=dict)

    def languages(self, source: str = "", target: str = "") -> LanguagePair:
        """Return the languages that were typed, or else the given ones, or else the config's."""
        default = self.config.language_pair
        source = self.source_language or _fuller(source, default.source)
        target = self.target_language or _fuller(target, default.target)
        # The codes are checked here, since the record's own validator is slow to build.
        return LanguagePair.model_construct(source=_checked(source), target=_checked(target))

    def rules(self, languages: LanguagePair) -> Rules:
        return rules_for(languages, self.config.checks)

    def glossary(self, languages: LanguagePair) -> "Matcher | None":
        """Return the glossary's terms in these languages, if a glossary is to be checked."""
        path = self.glossary_path
        if path is None or "glossary" in self.config.checks.ignore:
            return None
        if languages not in self._matchers:
            from transjury.gate.glossaries import read_matcher  # It is slow to import.

            self._matchers[languages] = read_matcher(path, languages)
        return self._matchers[languages]


def _fuller(found: str, configured: str) -> str:
    """Return the code that a file has, unless it is only the start of the config's: zh of zh-tw."""
    if not found or configured.startswith(f"{found.lower()}-"):
        return configured
    return found


def _checked(code: str) -> str:
    spelled = re.sub(r"[_@]", "-", code.strip())
    try:
        return language_code(spelled)
    except ValueError:
        raise UserError(f"'{spelled}' is not a language code such as fr or zh-cn.") from None


def find_config(named: Path | None, folder: Path) -> Config:
    """Return the settings from `--config`, or from this folder, or else the defaults."""
    if named:
        return read_yaml(named, Config)
    path = folder / "config.yaml"
    if path.is_file() and _has_our_keys(read_text(path)):
        from transjury.store import Store  # It is slow to import.

        return Store(folder).config()
    return Config.model_construct()  # Defaults need no validator, which is slow to build.


def _has_our_keys(text: str) -> bool:
    """Say whether a `config.yaml` is ours. A repository may keep one for some other tool."""
    import yaml

    from transjury.store.yaml_edit import child
    from transjury.store.yaml_limits import check_limits

    keys = ("language_pair", "checks")
    try:
        check_limits(text)
        top_level = yaml.compose(text, yaml.SafeLoader)
    except yaml.YAMLError:
        # If it may be ours, its error must be shown, or the wrong languages would be checked.
        return any(key in text for key in keys)
    return any(child(top_level, key) for key in keys)
