"""The systems of a run: each model with each prompt, and the keyless floors."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

from transjury.llm.models import display_name
from transjury.records.base import digest
from transjury.records.config import Config
from transjury.records.entries import Entry
from transjury.records.glossary import Glossary
from transjury.records.outputs import System
from transjury.runs.options import Options
from transjury.runs.prompts import Prompt, fill, glossary_lines
from transjury.runs.reply_limit import first_limit
from transjury_providers import Call, Model, Turn
from transjury_scoring.glossary import Matcher, Term
from transjury_scoring.languages import language


class Terms:
    """A glossary, and the terms of it that each source holds."""

    def __init__(self, glossary: Glossary, config: Config) -> None:
        self.digest = glossary.digest
        self.all = [(term.source, term.target) for term in glossary.terms]
        self.pair = config.language_pair
        self._found: dict[str, list[Term]] = {}

    def within(self, source: str) -> list[Term]:
        if source not in self._found:
            self._found[source] = self._matcher.find(source)
        return self._found[source]

    @cached_property
    def _matcher(self) -> Matcher:
        return Matcher(self.all, self.pair.source, self.pair.target)


@dataclass(frozen=True)
class Floor:
    system: System
    translate: Callable[[str], str]


@dataclass(frozen=True)
class History:
    """The systems that are registered, and the ids of all that have or await an output."""

    systems: dict[str, System]
    used_ids: set[str]

    def limits(self) -> list[Any]:
        """Return each `max_tokens` that an earlier version wrote into a system's parameters."""
        found = [system.parameters.get("max_tokens") for system in self.systems.values()]
        return list(dict.fromkeys(limit for limit in found if isinstance(limit, int)))


class Contender:
    """In a trial, `baseline` is the system that this one would replace."""

    def __init__(
        self, model: Model, name: str, prompt: Prompt, terms: Terms, history: History, now: datetime
    ) -> None:
        self.model, self.prompt, self._terms = model, prompt, terms
        self.baseline: Contender | None = None
        self._values = {
            "source_lang": language(terms.pair.source).name,
            "target_lang": language(terms.pair.target).name,
            "glossary": glossary_lines(terms.all) if "glossary" in prompt.placeholders else "",
        }
        self._shared = fill(prompt.parts[0], self._values)
        glossary = terms.digest if prompt.needs_glossary else ""
        recipe = (prompt.name, prompt.text, glossary, terms.pair.source, terms.pair.target)
        # The reply limit is no part of a system, but it is part of some stored ids and call keys.
        limits = dict.fromkeys([model.max_tokens, None, *history.limits()])
        spellings = [_settings(model, limit) for limit in limits]
        used = [each for each in spellings if digest(each, *recipe) in history.used_ids]
        settings = used[0] if used else _settings(model, None)
        self._prefixes = [
            digest(each, self._shared) for each in dict.fromkeys([settings, *spellings])
        ]
        system_id = digest(settings, *recipe)
        if system_id in history.systems and settings != _settings(model, None):
            name = history.systems[system_id].model
        self.system = System(
            id=system_id,
            model=name,
            prompt=prompt.name,
            provider=model.provider,
            parameters=dict(model.parameters),
            prompt_text=prompt.text,
            glossary_digest=glossary,
            shown_glossary=prompt.needs_glossary,
            created=now,
        )

    def call(self, entry: Entry) -> Call:
        values = self._values | {"domain": entry.domain, "text": entry.source}
        if "glossary_matches" in self.prompt.placeholders:
            values["glossary_matches"] = glossary_lines(self._terms.within(entry.source))
        room = self.model.max_tokens or first_limit(entry.source)
        turn = Turn("user", fill(self.prompt.parts[1], values))
        return Call((turn,), self._shared, max_tokens=room)

    def keys(self, call: Call, repeat: int) -> list[str]:
        """Return the name of what is sent, and then the names it had under other reply limits.

        So an edit that leaves a call as it was does not pay for it again.
        """
        return [digest(prefix, call.turns[0].text, str(repeat)) for prefix in self._prefixes]


def _settings(model: Model, limit: int | None) -> str:
    parameters = dict(model.parameters)
    if limit:
        parameters["max_tokens"] = limit
    return json.dumps([model.provider, model.id, model.base_url, parameters], sort_keys=True)


def contenders(
    options: Options, glossary: Glossary, config: Config, history: History, now: datetime
) -> list[Contender]:
    """Each baseline comes just before the system that it is compared with."""
    present = Terms(glossary, config)
    proposed = Terms(options.proposal.glossary, config) if options.proposal.glossary else present
    found: dict[str, Contender] = {}
    for model in options.models:
        name = display_name(model, config)
        for prompt in options.prompts:
            contender = Contender(model, name, prompt, proposed, history, now)
            old = options.baselines.get(prompt.name)
            # A prompt that could not run before, for want of a glossary, has nothing to meet.
            if old and (present.all or not old.needs_glossary):
                baseline = Contender(model, name, old, present, history, now)
                contender.baseline = found.setdefault(baseline.system.id, baseline)
            found[contender.system.id] = contender
    return list(found.values())


def floors(options: Options, glossary: Glossary, config: Config, now: datetime) -> list[Floor]:
    """What any model has to beat: the source as it is, and the source with its terms replaced."""
    terms = Terms(glossary, config)
    made = {"copy": ("", str), "glossary": (terms.digest, lambda source: _gloss(source, terms))}
    return [
        Floor(
            System(
                id=digest("floor", name, version),
                model=name,
                kind="floor",
                glossary_digest=version,
                shown_glossary=bool(version),
                created=now,
            ),
            translate,
        )
        for name, (version, translate) in made.items()
        if name in options.floors
    ]


def _gloss(source: str, terms: Terms) -> str:
    found = sorted(terms.within(source), key=lambda term: -len(term[0]))
    if not found:
        return source
    either = "|".join(f"({re.escape(term)})" for term, _ in found)
    whole = rf"(?<!\w)(?:{either})(?!\w)" if language(terms.pair.source).spaced else either
    return re.sub(whole, lambda hit: found[(hit.lastindex or 1) - 1][1], source, flags=re.I)
