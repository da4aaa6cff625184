"""The systems of a run: each model with each prompt, and the keyless floors."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

from transjury.domain.base import digest
from transjury.domain.config import Config
from transjury.domain.entries import Entry
from transjury.domain.glossary import Glossary
from transjury.domain.outputs import System
from transjury.runs.models import display_name
from transjury.runs.options import Options
from transjury.runs.prompts import Prompt, fill, glossary_lines
from transjury_providers import Call, Model, Turn
from transjury_scoring.glossary import Matcher, Term
from transjury_scoring.languages import language

# Room to think, and then room for a translation of the source, token for character and more.
_THINKING_TOKENS = 2_048
_TOKENS_PER_CHARACTER = 2
_MOST_TOKENS = 16_384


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


class Contender:
    """In a trial, `baseline` is the system that this one would replace."""

    def __init__(
        self, model: Model, name: str, prompt: Prompt, terms: Terms, now: datetime
    ) -> None:
        self.model, self.prompt, self._terms = model, prompt, terms
        self.baseline: Contender | None = None
        self._values = {
            "source_lang": language(terms.pair.source).name,
            "target_lang": language(terms.pair.target).name,
            "glossary": glossary_lines(terms.all) if "glossary" in prompt.placeholders else "",
        }
        self._shared = fill(prompt.parts[0], self._values)
        parameters: dict[str, Any] = dict(model.parameters)
        parameters |= {"max_tokens": model.max_tokens} if model.max_tokens else {}
        settings = json.dumps(
            [model.provider, model.id, model.base_url, parameters], sort_keys=True
        )
        self._prefix = digest(settings, self._shared)
        glossary = terms.digest if prompt.needs_glossary else ""
        pair = (terms.pair.source, terms.pair.target)
        self.system = System(
            id=digest(settings, prompt.name, prompt.text, glossary, *pair),
            model=name,
            prompt=prompt.name,
            provider=model.provider,
            parameters=parameters,
            prompt_text=prompt.text,
            glossary_digest=glossary,
            shown_glossary=prompt.needs_glossary,
            created=now,
        )

    def call(self, entry: Entry) -> Call:
        values = self._values | {"domain": entry.domain, "text": entry.source}
        if "glossary_matches" in self.prompt.placeholders:
            values["glossary_matches"] = glossary_lines(self._terms.within(entry.source))
        room = min(_THINKING_TOKENS + _TOKENS_PER_CHARACTER * len(entry.source), _MOST_TOKENS)
        turn = Turn("user", fill(self.prompt.parts[1], values))
        return Call((turn,), self._shared, max_tokens=room)

    def key(self, call: Call, repeat: int) -> str:
        """Names what is sent, so an edit that leaves a call as it was does not pay for it again."""
        return digest(self._prefix, call.turns[0].text, str(repeat))


def contenders(
    options: Options, glossary: Glossary, config: Config, now: datetime
) -> list[Contender]:
    """Each baseline comes just before the system that it is compared with."""
    present = Terms(glossary, config)
    proposed = Terms(options.proposal.glossary, config) if options.proposal.glossary else present
    found: dict[str, Contender] = {}
    for model in options.models:
        name = display_name(model, config)
        for prompt in options.prompts:
            contender = Contender(model, name, prompt, proposed, now)
            old = options.baselines.get(prompt.name)
            # A prompt that could not run before, for want of a glossary, has nothing to meet.
            if old and (present.all or not old.needs_glossary):
                baseline = Contender(model, name, old, present, now)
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
