"""What the evidence on a term suggests for the glossary."""

from dataclasses import dataclass
from typing import Literal

from transjury.glossary.evidence import PublishedPassage, Rendering, TermEvidence
from transjury.records.config import LanguagePair
from transjury_scoring.glossary import Matcher
from transjury_scoring.metrics.exact import is_exact

ProposalKind = Literal["correction", "addition", "doubtful", "needs_context", "inconsistent"]
_LEAST_AGREEING = 2  # people or systems
_CONSISTENT_SHARE = 2 / 3
_LEAST_PASSAGES = 3
_MANY_RENDERINGS = 3


@dataclass(frozen=True)
class TermProposal:
    """A proposed change to one term. `rendering` is empty if the evidence names no better one."""

    kind: ProposalKind
    term: TermEvidence
    rendering: str
    reason: str
    example: PublishedPassage | None = None


class Reviewer:
    """Weighs the evidence on terms of one language pair."""

    def __init__(self, languages: LanguagePair) -> None:
        self._matcher = Matcher((), languages.source, languages.target)

    def propose(self, term: TermEvidence) -> TermProposal | None:
        """Return the proposal that has the strongest evidence, if there is any."""
        if not term.listed:
            return self._addition(term)
        return (
            _correction(term)
            or self._doubted_by_systems(term)
            or self._doubted_by_passages(term)
            or _needs_context(term)
            or _inconsistent(term)
        )

    def _addition(self, term: TermEvidence) -> TermProposal | None:
        """Propose a term that the glossary lacks. A model-written one needs a person's support."""
        if term.entry is None:
            return None
        agreed = _agreed_rendering(term.people)
        if agreed:
            return TermProposal("addition", term, agreed.text, f"{len(agreed.names)} people agree.")
        reference = term.entry.reference
        if not reference:
            return None
        if not term.entry.model_written:
            return TermProposal("addition", term, reference, "The reference in the data set.")
        if _count_backers(term.people, [reference]) or self._count_passages(term, reference):
            reason = "The model-written reference, which a person also used."
            return TermProposal("addition", term, reference, reason)
        return None

    def _doubted_by_systems(self, term: TermEvidence) -> TermProposal | None:
        """Doubt a rendering that no system uses, where most of them agree on another."""
        if not term.models:
            return None
        if any(self._uses_any(rendering.text, term.accepted) for rendering in term.models):
            return None
        commonest = term.models[0]
        agreeing = len(commonest.names)
        total = _count_names(term.models)
        if agreeing < max(_LEAST_AGREEING, _CONSISTENT_SHARE * total):
            return None
        reason = f"{agreeing} of {total} systems agree, and none uses the glossary's."
        return TermProposal("doubtful", term, commonest.text, reason)

    def _doubted_by_passages(self, term: TermEvidence) -> TermProposal | None:
        """Doubt a rendering that most published passages with the term lack."""
        total = len(term.published)
        if total < _LEAST_PASSAGES:
            return None
        needed = max(_LEAST_PASSAGES, _CONSISTENT_SHARE * total)
        lacking: list[PublishedPassage] = []
        for seen, passage in enumerate(term.published, 1):
            if not self._uses_any(passage.translation, term.accepted):
                lacking.append(passage)
            # Parsing a passage is slow, so stop once the rest cannot make up the number.
            if len(lacking) + (total - seen) < needed:
                return None
        reason = f"{len(lacking)} of {total} published passages use something else."
        example = min(lacking, key=lambda passage: len(passage.source))
        return TermProposal("doubtful", term, self._published_rendering(term), reason, example)

    def _published_rendering(self, term: TermEvidence) -> str:
        """Return the longest known rendering that over half of the passages use, or nothing."""
        known = [term.source]
        known += [rendering.text for rendering in (*term.people, *term.models)]
        known += [variant.text for variant in term.variants]
        if term.entry:
            known += term.entry.references
        half = len(term.published) / 2
        common = [text for text in known if self._count_passages(term, text) > half]
        return max(common, key=len, default="")

    def _count_passages(self, term: TermEvidence, rendering: str) -> int:
        """Count the term's published passages that use a rendering."""
        return sum(self._uses_any(passage.translation, [rendering]) for passage in term.published)

    def _uses_any(self, prose: str, renderings: list[str]) -> bool:
        return any(self._matcher.uses(rendering, prose) for rendering in renderings)


def _correction(term: TermEvidence) -> TermProposal | None:
    """Propose a rendering that several people give, unless more of them give the glossary's."""
    others = [given for given in term.people if not is_exact(given.text, term.accepted)]
    if not others:
        return None
    agreeing = len(others[0].names)
    if agreeing < max(_LEAST_AGREEING, _count_backers(term.people, term.accepted)):
        return None
    reason = f"{agreeing} of {_count_names(term.people)} people agree."
    return TermProposal("correction", term, others[0].text, reason)


def _needs_context(term: TermEvidence) -> TermProposal | None:
    """Propose to add context where the term alone does not settle its translation."""
    contexts = {listed.context for listed in term.listed}
    if len(set(term.accepted)) > len(contexts):
        reason = "The glossary has several renderings, and no context to tell them apart."
    elif term.asked_for_context:
        reason = "A translator said that it depends on the context."
    elif len(term.people) > 1:
        reason = "People render it in different ways."
    elif _is_scattered(term.models):
        reason = "Systems render it in many ways, and no way has half of them."
    else:
        return None
    return TermProposal("needs_context", term, "", reason)


def _inconsistent(term: TermEvidence) -> TermProposal | None:
    """Point to a term that the published translations render in more than one way."""
    if len(term.variants) < 2:
        return None
    reason = f"The published translations render it in {len(term.variants)} ways."
    return TermProposal("inconsistent", term, "", reason)


def _agreed_rendering(renderings: list[Rendering]) -> Rendering | None:
    """Return the commonest rendering, if several gave it and no other is as common."""
    if not renderings or len(renderings[0].names) < _LEAST_AGREEING:
        return None
    if len(renderings) > 1 and len(renderings[1].names) == len(renderings[0].names):
        return None
    return renderings[0]


def _is_scattered(renderings: list[Rendering]) -> bool:
    """Say whether there are many renderings, and the commonest has under half the backers."""
    if len(renderings) < _MANY_RENDERINGS:
        return False
    return len(renderings[0].names) < _count_names(renderings) / 2


def _count_backers(renderings: list[Rendering], accepted: list[str]) -> int:
    """Count those who gave one of the accepted texts."""
    return _count_names([given for given in renderings if is_exact(given.text, accepted)])


def _count_names(renderings: list[Rendering]) -> int:
    return sum(len(rendering.names) for rendering in renderings)
