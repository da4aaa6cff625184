"""The glossary review: proposals with their evidence. It changes nothing."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, get_args

from transjury.analysis.corpus import Corpus
from transjury.dataset.seeding.documents import pair_files
from transjury.dataset.seeding.passages import PassageFinder
from transjury.glossary.evidence import Usage, gather
from transjury.glossary.proposals import Kind, Proposal, Reviewer
from transjury.records.config import LanguagePair
from transjury.reports import message

KINDS: tuple[Kind, ...] = get_args(Kind)
_MOST_POSTED = 60_000  # characters


@dataclass(frozen=True)
class Review:
    languages: LanguagePair
    proposals: dict[Kind, list[Proposal]]

    @property
    def is_empty(self) -> bool:
        return not any(self.proposals.values())

    @property
    def markdown(self) -> str:
        """As much as fits an issue."""
        rows = 128
        while len(text := self._render(rows)) > _MOST_POSTED:
            rows //= 2
        return text

    @property
    def full_markdown(self) -> str:
        return self._render(max(map(len, self.proposals.values())))

    def as_glossary(self) -> dict[str, Any]:
        """Corrections and additions hold their new rendering; other terms keep the present one."""
        return {
            "version": "1.0",
            "description": "Proposed by transjury glossary review",
            "terms": [self._row(one) for kind in KINDS for one in self.proposals[kind]],
        }

    def _render(self, rows: int) -> str:
        return message("glossary_review", proposals=self.proposals, rows=rows, empty=self.is_empty)

    def _row(self, proposal: Proposal) -> dict[str, Any]:
        term = proposal.term
        is_change = proposal.kind in ("correction", "addition")
        domain = term.entry.domain if term.entry else ""
        return {
            self.languages.source: term.source,
            self.languages.target: proposal.rendering if is_change else term.accepted[0],
            "context": term.listed[0].context if term.listed else domain,
            "review": {
                "kind": proposal.kind,
                "current": term.accepted,
                "suggested": proposal.rendering or None,
                "reason": proposal.reason,
                "people": {rendering.text: rendering.names for rendering in term.people},
                "systems": {rendering.text: rendering.names for rendering in term.models},
                "example": proposal.example and asdict(proposal.example),
            },
        }


def review(corpus: Corpus, lectures: Iterable[Usage] = ()) -> Review:
    """Entries with an open pair are left out, as the review would show their references."""
    reviewer = Reviewer(corpus.config.language_pair)
    proposals: dict[Kind, list[Proposal]] = {kind: [] for kind in KINDS}
    for term in sorted(gather(corpus, lectures), key=lambda term: term.source.casefold()):
        if proposal := reviewer.propose(term):
            proposals[proposal.kind].append(proposal)
    return Review(corpus.config.language_pair, proposals)


def published_sentences(corpus: Corpus, sources: Path, targets: Path) -> Iterator[Usage]:
    finder = PassageFinder(corpus)
    for name, paths in pair_files(sources, targets)[0].items():
        for passage in finder.read(name, paths)[1]:
            if passage.type == "sentence":
                yield Usage(f"{name}:{passage.line}", passage.prose, passage.reference)
