"""The systems that call a model: what each sends, and the ids of the system and of its calls."""

import json
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from transjury.llm.models import display_name
from transjury.llm.prompts import Prompt, fill, glossary_lines
from transjury.llm.reply_limit import first_limit
from transjury.records.base import digest
from transjury.records.config import Config
from transjury.records.entries import Entry
from transjury.records.outputs import System
from transjury.runs.options import Options
from transjury.runs.terms import Terms
from transjury_providers import Call, Model, Turn
from transjury_scoring.languages import language


@dataclass(frozen=True)
class KnownSystems:
    """The registered systems by id, and the ids of all systems that have or await an output."""

    registered: dict[str, System]
    used_ids: set[str]

    def reply_limits(self) -> list[int]:
        """Return each `max_tokens` that stands in a registered system's parameters."""
        limits = []
        for system in self.registered.values():
            limit = system.parameters.get("max_tokens")
            if isinstance(limit, int) and limit not in limits:
                limits.append(limit)
        return limits


class ModelSystem:
    """One model with its prompt. In a trial, `baseline` is the system that it would replace."""

    def __init__(
        self,
        model: Model,
        name: str,
        prompt: Prompt,
        terms: Terms,
        known: KnownSystems,
        now: datetime,
    ) -> None:
        self.model = model
        self.prompt = prompt
        self.baseline: ModelSystem | None = None
        self._terms = terms
        self._values = {
            "source_lang": language(terms.languages.source).name,
            "target_lang": language(terms.languages.target).name,
            "glossary": glossary_lines(terms.all) if "glossary" in prompt.placeholders else "",
        }
        self._system_message = fill(prompt.system_template, self._values)
        self._glossary_digest = terms.digest if prompt.needs_glossary else ""

        spellings = self._spellings_of_settings(known)
        self._key_prefixes = [digest(settings, self._system_message) for settings in spellings]
        system_id = self._id(spellings[0])
        if system_id in known.registered and spellings[0] != _settings(model):
            name = known.registered[system_id].model  # its limit may have earned it an alias
        self.system = System(
            id=system_id,
            model=name,
            prompt=prompt.name,
            provider=model.provider,
            parameters=_parameters(model),
            prompt_text=prompt.text,
            glossary_digest=self._glossary_digest,
            shown_glossary=prompt.needs_glossary,
            created=now,
        )

    def call(self, entry: Entry, part: str | None = None) -> Call:
        """Return the call that translates an entry, or only the given part of its source."""
        source = part or entry.source
        is_document = entry.has_passages
        limit = self.model.max_tokens or first_limit(self.model, source, is_document=is_document)
        if not self.model.vendor.takes_prompt:
            turn = Turn("user", source)
            return Call(
                (turn,), max_tokens=limit, is_document=is_document, entry=self._about(entry)
            )

        values = self._values | {"domain": entry.domain, "text": source} | _old_texts(entry)
        if "glossary_matches" in self.prompt.placeholders:
            values["glossary_matches"] = glossary_lines(self._terms.within(source))
        turn = Turn("user", fill(self.prompt.user_template, values))
        return Call((turn,), self._system_message, max_tokens=limit, is_document=is_document)

    def keys(self, call: Call, repeat: int) -> list[str]:
        """Return a call's key, followed by other keys under which it may be stored.

        A key names what is sent. So an edit that leaves a call as it was is not paid for again.
        """
        sent = call.turns[0].text
        if call.entry:
            sent += json.dumps(call.entry, sort_keys=True)
        return [digest(prefix, sent, str(repeat)) for prefix in self._key_prefixes]

    def _about(self, entry: Entry) -> dict[str, str]:
        """Return what a system with no prompt is told of an entry. It never sees a reference."""
        languages = self._terms.languages
        about = {"source_lang": languages.source, "target_lang": languages.target}
        if self.model.program:
            about |= {"id": entry.id, "type": entry.type, "domain": entry.domain}
            if entry.path:
                about["path"] = entry.path
            if entry.is_update:
                about |= _old_texts(entry)
        return about

    def _spellings_of_settings(self, known: KnownSystems) -> list[str]:
        """Return the ways to write the model's settings for an id, the one to use first.

        The reply limit is no part of a system. But version 0.1 wrote `max_tokens` into ids and
        call keys, and a system that has outputs under such an id keeps it.
        """
        limits = [self.model.max_tokens, None, *known.reply_limits()]
        spellings = [_settings(self.model, limit) for limit in limits]
        in_use = [settings for settings in spellings if self._id(settings) in known.used_ids]
        return list(dict.fromkeys([*in_use, _settings(self.model), *spellings]))

    def _id(self, settings: str) -> str:
        prompt = self.prompt
        languages = (self._terms.languages.source, self._terms.languages.target)
        return digest(settings, prompt.name, prompt.text, self._glossary_digest, *languages)


def model_systems(
    options: Options, terms: Terms, config: Config, known: KnownSystems, now: datetime
) -> list[ModelSystem]:
    """Return the systems that the options ask for. Each baseline comes just before its system."""
    proposed_terms = terms
    if options.changes.glossary:
        proposed_terms = Terms(options.changes.glossary, config.language_pair)

    by_id: dict[str, ModelSystem] = {}
    for model, prompt in options.grid:
        name = display_name(model, config)
        new = ModelSystem(model, name, prompt, proposed_terms, known, now)
        old_prompt = options.baselines.get(prompt.name)
        # A prompt that could not run before, for want of a glossary, has no baseline.
        if old_prompt and (terms.all or not old_prompt.needs_glossary):
            old = ModelSystem(model, name, old_prompt, terms, known, now)
            new.baseline = by_id.setdefault(old.system.id, old)
        by_id[new.system.id] = new
    return list(by_id.values())


def _old_texts(entry: Entry) -> dict[str, str]:
    return {"old_text": entry.old_source, "old_translation": entry.old_translation}


def _parameters(model: Model) -> dict[str, Any]:
    """Return the settings that make a version of a system. A program says its version itself."""
    if model.program:
        return {**model.parameters, "version": model.program.version}
    return dict(model.parameters)


def _settings(model: Model, limit: int | None = None) -> str:
    parameters = _parameters(model)
    if limit:
        parameters["max_tokens"] = limit
    return json.dumps([model.provider, model.id, model.base_url, parameters], sort_keys=True)
