"""How people, models and published translations render each term."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from transjury.analysis.corpus import Corpus, is_listed
from transjury.records.entries import Entry, duplicate_key
from transjury.records.glossary import Glossary, GlossaryTerm
from transjury.records.translations import Translation
from transjury_scoring import documents
from transjury_scoring.checks.references import misalignments
from transjury_scoring.glossary import Matcher
from transjury_scoring.metrics.exact import is_exact


@dataclass
class Rendering:
    """One translation of a term, and the people or systems that gave it."""

    text: str
    names: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Usage:
    """The prose of a published passage, and its translation as MyST."""

    origin: str
    source: str
    reference: str

    @cached_property
    def translation(self) -> str:
        return documents.prose(self.reference)


@dataclass
class Evidence:
    """Renderings are listed with the most given first."""

    corpus: Corpus
    source: str
    listed: list[GlossaryTerm] = field(default_factory=list)
    entry: Entry | None = None
    people: list[Rendering] = field(default_factory=list)
    published: list[Usage] = field(default_factory=list)
    asked_for_context: set[str] = field(default_factory=set)

    @property
    def accepted(self) -> list[str]:
        return [term.target for term in self.listed]

    @cached_property
    def models(self) -> list[Rendering]:
        return _group(_unprompted(self.corpus, self.entry)) if self.entry else []


def gather(corpus: Corpus, lectures: Iterable[Usage] = ()) -> list[Evidence]:
    """For each term of the glossary or the data set, except those that are being voted on."""
    terms = {
        key: Evidence(corpus, listed[0].source, listed)
        for key, listed in by_source(corpus.glossary).items()
    }
    for entry in corpus.entries.values():
        if entry.type == "term":
            term = terms.setdefault(duplicate_key(entry.source), Evidence(corpus, entry.source))
            term.entry = term.entry or entry
    hidden = {duplicate_key(pair.source) for pair in corpus.open_pairs}
    _add_people(corpus, {term.entry.id: term for term in terms.values() if term.entry})
    _add_published(corpus, terms, [*lectures, *_references(corpus, hidden)])
    return [term for key, term in terms.items() if key not in hidden]


def by_source(glossary: Glossary) -> dict[str, list[GlossaryTerm]]:
    terms = defaultdict(list)
    for term in glossary.terms:
        terms[duplicate_key(term.source)].append(term)
    return dict(terms)


def _add_people(corpus: Corpus, by_entry: dict[str, Evidence]) -> None:
    """A person counts once for a term, with their latest translation."""
    latest: dict[str, dict[str, Translation]] = defaultdict(dict)
    reasons = {why.translation: why.reason for why in corpus.store.explanations}
    for given in sorted(corpus.store.translations, key=lambda given: (given.at, given.id)):
        term = by_entry.get(given.entry)
        if not (term and term.entry) or is_listed(given.author, corpus.config.voting.excluded):
            continue
        if given.source_digest in (None, term.entry.source_digest):
            latest[given.entry][given.author.key] = given
    for entry, by_person in latest.items():
        # An imported contributor has no id, and may be the account of the same name.
        voices = {given.author.login.casefold(): given for given in by_person.values()}.values()
        by_entry[entry].people = _group((v.author.login, v.text.strip()) for v in voices)
        asked = {v.author.login for v in voices if reasons.get(v.id) == "context"}
        by_entry[entry].asked_for_context = asked


def _unprompted(corpus: Corpus, entry: Entry) -> Iterable[tuple[str, str]]:
    """The answers of systems that never saw the glossary, less pages and commentary."""
    codes = corpus.config.language_pair
    answers = defaultdict(list)
    for system_id, text in corpus.translations(entry.id).items():
        system = corpus.systems[system_id]
        is_latest = corpus.names[system_id] == system.name
        if is_latest and system.kind != "floor" and not system.shown_glossary:
            answers[text.strip()].append(system.name)
    for text, names in answers.items():
        words = "" if "\n" in text else documents.prose(text)
        if words == entry.reference or (
            words and not misalignments(entry.source, text, "term", codes.source, codes.target)
        ):
            yield from ((name, words) for name in names)


def _references(corpus: Corpus, hidden: set[str]) -> Iterable[Usage]:
    for entry in corpus.entries.values():
        is_published = entry.type != "term" and not entry.model_written
        if is_published and duplicate_key(entry.source) not in hidden:
            yield Usage(entry.origin or entry.id, documents.prose(entry.source), entry.reference)


def _add_published(corpus: Corpus, terms: dict[str, Evidence], usages: Sequence[Usage]) -> None:
    codes = corpus.config.language_pair
    matcher = Matcher(((t.source, key) for key, t in terms.items()), codes.source, codes.target)
    for usage in {duplicate_key(usage.source): usage for usage in usages}.values():
        for _, key in matcher.find_in_prose(usage.source):
            terms[key].published.append(usage)


def _group(given: Iterable[tuple[str, str]]) -> list[Rendering]:
    groups: list[Rendering] = []
    for name, text in sorted(given):
        group = next((group for group in groups if is_exact(text, [group.text])), None)
        if not group:
            groups.append(group := Rendering(text))
        group.names.append(name)
    return sorted(groups, key=lambda group: -len(group.names))
