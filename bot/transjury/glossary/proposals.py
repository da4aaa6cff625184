"""What the evidence on a term suggests for the glossary."""

from dataclasses import dataclass
from typing import Literal

from transjury.glossary.evidence import Evidence, Rendering, Usage
from transjury.records.config import LanguagePair
from transjury_scoring.glossary import Matcher
from transjury_scoring.metrics.exact import is_exact

Kind = Literal["correction", "addition", "doubtful", "needs_context"]
_AGREEMENT = 2  # people or systems
_CONSISTENT = 2 / 3
_LEAST_PASSAGES = 3
_SCATTERED = 3  # renderings


@dataclass(frozen=True)
class Proposal:
    """`rendering` is empty when the evidence names no better one."""

    kind: Kind
    term: Evidence
    rendering: str
    reason: str
    example: Usage | None = None


class Reviewer:
    def __init__(self, languages: LanguagePair) -> None:
        self._matcher = Matcher((), languages.source, languages.target)

    def propose(self, term: Evidence) -> Proposal | None:
        """At most one proposal a term, on the strongest ground."""
        if not term.listed:
            return self._addition(term)
        return (
            _correction(term)
            or self._doubted_by_models(term)
            or self._doubted_in_print(term)
            or self._needs_context(term)
        )

    def _addition(self, term: Evidence) -> Proposal | None:
        """A reference that a model wrote needs a second source."""
        if not (entry := term.entry):
            return None
        reference = entry.reference
        if term.people and len(term.people[0].names) >= _AGREEMENT and _leads(term.people):
            agreed = term.people[0]
            return Proposal("addition", term, agreed.text, f"{len(agreed.names)} people agree.")
        if not entry.model_written:
            return Proposal("addition", term, reference, "The reference in the data set.")
        if _backers(term.people, [reference]) or self._passages_with(term, [reference]):
            reason = "The model-written reference, which a person also used."
            return Proposal("addition", term, reference, reason)
        return None

    def _doubted_by_models(self, term: Evidence) -> Proposal | None:
        if not term.models or any(self._uses(term.accepted, r.text) for r in term.models):
            return None
        top, count = term.models[0], _count(term.models)
        if len(top.names) < max(_AGREEMENT, _CONSISTENT * count):
            return None
        reason = f"{len(top.names)} of {count} systems agree, and none uses the glossary's."
        return Proposal("doubtful", term, top.text, reason)

    def _doubted_in_print(self, term: Evidence) -> Proposal | None:
        count = len(term.published)
        if count < _LEAST_PASSAGES:
            return None
        others: list[Usage] = []
        for seen, use in enumerate(term.published, 1):
            if not self._uses(term.accepted, use.translation):
                others.append(use)
            # Stop parsing as soon as the rest cannot make up the number.
            if len(others) + count - seen < max(_LEAST_PASSAGES, _CONSISTENT * count):
                return None
        known = [term.source, *(rendering.text for rendering in (*term.people, *term.models))]
        known += (term.entry.reference, *term.entry.alternatives) if term.entry else ()
        found = {text: self._passages_with(term, [text]) for text in known}
        common = [text for text, uses in found.items() if 2 * uses > count]
        reason = f"{len(others)} of {count} published passages use something else."
        example = min(others, key=lambda use: len(use.source))
        return Proposal("doubtful", term, max(common, key=len, default=""), reason, example)

    def _needs_context(self, term: Evidence) -> Proposal | None:
        if len(set(term.accepted)) > len({listed.context for listed in term.listed}):
            reason = "The glossary has several renderings, and no context to tell them apart."
        elif term.asked_for_context:
            reason = "A translator said that it depends on the context."
        elif len(term.people) > 1:
            reason = "People render it in different ways."
        elif len(term.models) >= _SCATTERED and 2 * len(term.models[0].names) < _count(term.models):
            reason = "Systems render it in many ways, and no way has half of them."
        else:
            return None
        return Proposal("needs_context", term, "", reason)

    def _passages_with(self, term: Evidence, renderings: list[str]) -> int:
        return sum(self._uses(renderings, use.translation) for use in term.published)

    def _uses(self, renderings: list[str], prose: str) -> bool:
        return len(self._matcher.missing([("", r) for r in renderings], prose)) < len(renderings)


def _correction(term: Evidence) -> Proposal | None:
    rival = next((r for r in term.people if not is_exact(r.text, term.accepted)), None)
    if not rival or len(rival.names) < max(_AGREEMENT, _backers(term.people, term.accepted)):
        return None
    reason = f"{len(rival.names)} of {_count(term.people)} people agree."
    return Proposal("correction", term, rival.text, reason)


def _backers(renderings: list[Rendering], accepted: list[str]) -> int:
    return _count([rendering for rendering in renderings if is_exact(rendering.text, accepted)])


def _leads(renderings: list[Rendering]) -> bool:
    return len(renderings) == 1 or len(renderings[0].names) > len(renderings[1].names)


def _count(renderings: list[Rendering]) -> int:
    return sum(len(rendering.names) for rendering in renderings)
