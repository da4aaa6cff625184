"""The languages, allowances and glossary that each file is checked with."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import yaml
from pydantic import ValidationError

from transjury.analysis.scorer import rules_for
from transjury.records.config import Config, LanguagePair
from transjury.records.errors import UserError
from transjury.records.glossary import Glossary
from transjury.store import Store
from transjury.store.files import read_json, read_text, read_yaml
from transjury.store.glossary_source import parse_glossary
from transjury.store.yaml_edit import child
from transjury.store.yaml_limits import check_limits
from transjury_scoring.checks import Rules
from transjury_scoring.glossary import Matcher


@dataclass(frozen=True, kw_only=True)
class Settings:
    config: Config
    source_language: str | None = None  # as it was typed
    target_language: str | None = None
    glossary_path: Path | None = None
    require_complete: bool = False  # whether a string with no translation is a fault
    _matchers: dict[LanguagePair, Matcher] = field(default_factory=dict)

    def languages(self, source: str = "", target: str = "") -> LanguagePair:
        """Return the languages that were typed, or else the given ones, or else the config's."""
        default = self.config.language_pair
        source = self.source_language or _fuller(source, default.source)
        target = self.target_language or _fuller(target, default.target)
        try:
            return LanguagePair(source=_spelled(source), target=_spelled(target))
        except ValidationError as error:
            wrong = error.errors()[0]["input"]
            raise UserError(f"'{wrong}' is not a language code such as fr or zh-cn.") from None

    def rules(self, languages: LanguagePair) -> Rules:
        return rules_for(languages, self.config.checks)

    def glossary(self, languages: LanguagePair) -> Matcher | None:
        """Return the glossary's terms in these languages, if a glossary is to be checked."""
        path = self.glossary_path
        if path is None or "glossary" in self.config.checks.ignore:
            return None
        if languages not in self._matchers:
            glossary = _read_glossary(path, languages)
            terms = [(term.source, term.target) for term in glossary.terms]
            self._matchers[languages] = Matcher(terms, languages.source, languages.target)
        return self._matchers[languages]


def _read_glossary(path: Path, languages: LanguagePair) -> Glossary:
    """Read a benchmark's `data/glossary.json`, or a glossary whose keys are language codes."""
    try:
        snapshot = read_json(path, Glossary)
    except UserError:
        snapshot = Glossary()
    if snapshot.terms:
        return snapshot
    return parse_glossary(read_text(path), languages, str(path))


def _fuller(found: str, configured: str) -> str:
    """Return the code that a file has, unless it is only the start of the config's: zh of zh-tw."""
    if not found or configured.startswith(f"{found.lower()}-"):
        return configured
    return found


def _spelled(code: str) -> str:
    return re.sub(r"[_@]", "-", code.strip())


def find_config(named: Path | None, store: Store) -> Config:
    """Return the settings from `--config`, or from this folder, or else the defaults."""
    if named:
        return read_yaml(named, Config)
    if store.config_path.is_file() and _has_our_keys(read_text(store.config_path)):
        return store.config()
    return Config()


def _has_our_keys(text: str) -> bool:
    """Say whether a `config.yaml` is ours. A repository may keep one for some other tool."""
    keys = ("language_pair", "checks")
    try:
        check_limits(text)
        top_level = yaml.compose(text, yaml.SafeLoader)
    except yaml.YAMLError:
        # If it may be ours, its error must be shown, or the wrong languages would be checked.
        return any(key in text for key in keys)
    return any(child(top_level, key) for key in keys)
