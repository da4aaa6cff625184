"""How people, systems and published translations render each term."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from transjury.analysis.blindness import HiddenEntries
from transjury.analysis.corpus import Corpus
from transjury.analysis.items import passages_of
from transjury.analysis.term_variants import TermCounter
from transjury.records.admission import is_listed
from transjury.records.entries import Entry, duplicate_key
from transjury.records.glossary import GlossaryTerm
from transjury.records.translations import Translation
from transjury_scoring import documents
from transjury_scoring.checks.references import misalignments
from transjury_scoring.glossary import Matcher
from transjury_scoring.metrics.exact import is_exact
from transjury_scoring.variants import Segment, Variant

# The bot reviews the glossary whenever the data changes, so it counts variants in this many only.
_MOST_ENTRIES_COUNTED = 1_000


@dataclass
class Rendering:
    """One translation of a term, and the names of the people or systems that gave it."""

    text: str
    names: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class PublishedPassage:
    """A passage that a person translated. `source` is prose, and `reference` has its markup."""

    origin: str
    source: str
    reference: str

    @cached_property
    def translation(self) -> str:
        """The reference without its markup."""
        return documents.prose(self.reference)


@dataclass
class TermEvidence:
    """All that is known about one term. Renderings are in order, with the commonest first.

    `listed` are the term's rows in the glossary, and `entry` is its entry in the data set.
    `asked_for_context` are the people who said that its translation depends on the context.
    `variants` are the renderings that the published passages use.
    """

    corpus: Corpus
    source: str
    listed: list[GlossaryTerm] = field(default_factory=list)
    entry: Entry | None = None
    people: list[Rendering] = field(default_factory=list)
    published: list[PublishedPassage] = field(default_factory=list)
    asked_for_context: set[str] = field(default_factory=set)
    variants: tuple[Variant, ...] = ()

    @property
    def accepted(self) -> list[str]:
        """The renderings that the glossary has now."""
        return [term.target for term in self.listed]

    @cached_property
    def models(self) -> list[Rendering]:
        """The renderings of the systems that were not shown the glossary."""
        if self.entry is None:
            return []
        return _group_renderings(_unprompted_answers(self.corpus, self.entry))


def gather_evidence(
    corpus: Corpus, passages: Iterable[PublishedPassage] = ()
) -> list[TermEvidence]:
    """Return the evidence on each term of the glossary or the data set, unless it is hidden."""
    terms: dict[str, TermEvidence] = {}
    for key, listed in corpus.glossary.by_source().items():
        terms[key] = TermEvidence(corpus, listed[0].source, listed)
    for entry in corpus.entries.values():
        if entry.type == "term":
            term = terms.setdefault(duplicate_key(entry.source), TermEvidence(corpus, entry.source))
            if term.entry is None:
                term.entry = entry

    hidden = HiddenEntries(corpus)
    _add_people(corpus, terms.values())
    given = list(passages)
    from_entries = list(_published_entries(corpus, hidden))
    _add_published(corpus, terms, [*given, *from_entries])
    _add_variants(corpus, terms, [*given, *from_entries[:_MOST_ENTRIES_COUNTED]])
    return [term for term in terms.values() if not hidden.has_source(term.source)]


def _add_people(corpus: Corpus, terms: Iterable[TermEvidence]) -> None:
    latest = _latest_translations(corpus)
    reasons = {why.translation: why.reason for why in corpus.store.explanations}
    for term in terms:
        if term.entry is None or term.entry.id not in latest:
            continue
        # An imported contributor has no id, and may be the account of the same name.
        translations = latest[term.entry.id].values()
        by_login = {given.author.login.casefold(): given for given in translations}
        answers = []
        for given in by_login.values():
            answers.append((given.author.login, given.text.strip()))
            if reasons.get(given.id) == "context":
                term.asked_for_context.add(given.author.login)
        term.people = _group_renderings(answers)


def _latest_translations(corpus: Corpus) -> dict[str, dict[str, Translation]]:
    """Return each person's latest translation of each entry, by entry id and then by person."""
    latest: dict[str, dict[str, Translation]] = defaultdict(dict)
    for given in sorted(corpus.store.translations, key=lambda given: (given.at, given.id)):
        entry = corpus.entries.get(given.entry)
        if entry is None or is_listed(given.author, corpus.config.voting.excluded):
            continue
        if given.source_digest in (None, entry.source_digest):
            latest[entry.id][given.author.key] = given
    return latest


def _unprompted_answers(corpus: Corpus, entry: Entry) -> Iterator[tuple[str, str]]:
    """Yield the name and the answer of each current system that never saw the glossary."""
    names_by_answer = defaultdict(list)
    for system_id, text in corpus.system_texts(entry.id).items():
        system = corpus.systems[system_id]
        is_latest = corpus.names[system_id] == system.name
        if is_latest and system.kind != "floor" and not system.shown_glossary:
            names_by_answer[text.strip()].append(system.name)

    pair = corpus.config.language_pair
    for text, names in names_by_answer.items():
        # A page or a commentary is not a rendering of the term.
        words = "" if "\n" in text else documents.prose(text)
        if not words:
            continue
        is_reference = words == entry.reference
        if is_reference or not misalignments(entry.source, text, "term", pair.source, pair.target):
            for name in names:
                yield name, words


def _published_entries(corpus: Corpus, hidden: HiddenEntries) -> Iterator[PublishedPassage]:
    """Yield the entries longer than a term whose reference a person wrote."""
    for entry in corpus.entries.values():
        if entry.type == "term" or entry.model_written or not entry.reference:
            continue
        for passage in passages_of(corpus, entry) if entry.has_passages else [entry]:
            if passage.reference and not hidden.has_source(passage.source):
                origin = passage.origin or passage.id
                yield PublishedPassage(origin, documents.prose(passage.source), passage.reference)


def _add_published(
    corpus: Corpus, terms: dict[str, TermEvidence], passages: Sequence[PublishedPassage]
) -> None:
    """Give each term the passages that use it. Passages with the same source count once."""
    pair = corpus.config.language_pair
    # The matcher returns the second item of each pair, which here is the term's key.
    keyed_terms = [(term.source, key) for key, term in terms.items()]
    matcher = Matcher(keyed_terms, pair.source, pair.target)
    distinct = {duplicate_key(passage.source): passage for passage in passages}
    for passage in distinct.values():
        for _, key in matcher.find_in_prose(passage.source):
            terms[key].published.append(passage)


def _add_variants(
    corpus: Corpus, terms: dict[str, TermEvidence], passages: Sequence[PublishedPassage]
) -> None:
    """Give each term the renderings that the passages use. Equal sources count once."""
    if not passages or not terms:
        return
    distinct = {duplicate_key(passage.source): passage for passage in passages}
    segments = [Segment(each.source, each.translation, each.origin) for each in distinct.values()]
    for counted in TermCounter(corpus).renderings_in(segments):
        terms[duplicate_key(counted.term)].variants = counted.variants


def _group_renderings(answers: Iterable[tuple[str, str]]) -> list[Rendering]:
    """Group (name, text) answers by their text, with the largest group first."""
    groups: list[Rendering] = []
    for name, text in sorted(answers):
        for group in groups:
            if is_exact(text, [group.text]):
                group.names.append(name)
                break
        else:
            groups.append(Rendering(text, [name]))
    return sorted(groups, key=lambda group: -len(group.names))
