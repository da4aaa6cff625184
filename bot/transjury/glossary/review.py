"""The glossary review: proposals with their evidence. It changes nothing."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any, get_args

from transjury.analysis.corpus import Corpus
from transjury.glossary.evidence import PublishedPassage, gather_evidence
from transjury.glossary.proposals import ProposalKind, Reviewer, TermProposal
from transjury.records.config import LanguagePair
from transjury.reports import fit, message

_MOST_POSTED = 128  # proposals of each kind


@dataclass(frozen=True)
class Review:
    languages: LanguagePair
    proposals: dict[ProposalKind, list[TermProposal]]

    @property
    def is_empty(self) -> bool:
        return not any(self.proposals.values())

    @property
    def markdown(self) -> str:
        """As much of the review as fits an issue."""
        return fit(self._render, most=_MOST_POSTED)

    @property
    def posted_sources(self) -> list[str]:
        """Every term and example that `markdown` may show."""
        sources = []
        for proposals in self.proposals.values():
            for proposal in proposals[:_MOST_POSTED]:
                sources.append(proposal.term.source)
                if proposal.example:
                    sources.append(proposal.example.source)
        return sources

    @property
    def full_markdown(self) -> str:
        """The whole review, however long it is."""
        return self._render(max(len(proposals) for proposals in self.proposals.values()))

    def as_glossary(self) -> dict[str, Any]:
        """Return the proposals in the glossary's own format, each with its evidence.

        A correction or addition holds its new rendering. Any other term keeps its present one.
        """
        rows = []
        for proposals in self.proposals.values():
            rows += [self._glossary_row(proposal) for proposal in proposals]
        description = "Proposed by transjury glossary review"
        return {"version": "1.0", "description": description, "terms": rows}

    def _render(self, rows: int) -> str:
        return message("glossary_review", proposals=self.proposals, rows=rows, empty=self.is_empty)

    def _glossary_row(self, proposal: TermProposal) -> dict[str, Any]:
        term = proposal.term
        is_change = proposal.kind in ("correction", "addition")
        context = term.entry.domain if term.entry else ""
        if term.listed:
            context = term.listed[0].context
        return {
            self.languages.source: term.source,
            self.languages.target: proposal.rendering if is_change else term.accepted[0],
            "context": context,
            "review": {
                "kind": proposal.kind,
                "current": term.accepted,
                "suggested": proposal.rendering or None,
                "reason": proposal.reason,
                "people": {rendering.text: rendering.names for rendering in term.people},
                "systems": {rendering.text: rendering.names for rendering in term.models},
                "published": {variant.text: variant.places for variant in term.variants},
                "example": asdict(proposal.example) if proposal.example else None,
            },
        }


def review(corpus: Corpus, passages: Iterable[PublishedPassage] = ()) -> Review:
    """Review every term that is not hidden. `passages` add to the data set's own evidence."""
    reviewer = Reviewer(corpus.config.language_pair)
    proposals: dict[ProposalKind, list[TermProposal]] = {}
    for kind in get_args(ProposalKind):
        proposals[kind] = []
    terms = gather_evidence(corpus, passages)
    for term in sorted(terms, key=lambda term: term.source.casefold()):
        proposal = reviewer.propose(term)
        if proposal:
            proposals[proposal.kind].append(proposal)
    return Review(corpus.config.language_pair, proposals)
