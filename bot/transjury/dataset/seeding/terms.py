"""`seed glossary`: a term entry for each term of the glossary."""

from transjury.analysis.corpus import Corpus
from transjury.dataset.completion import TermIndex, complete
from transjury.dataset.entry_checks import objections
from transjury.dataset.seeding.domains import DomainGuesser
from transjury.dataset.seeding.summary import SeedSummary
from transjury.records.entries import Entry, duplicate_key, id_from_content
from transjury.records.glossary import GlossaryTerm
from transjury.store import Store


def seed_terms(store: Store) -> SeedSummary:
    """Add an entry for each glossary term that has none."""
    corpus = Corpus(store)
    domains = DomainGuesser(corpus)
    stored_terms = [entry for entry in corpus.entries.values() if entry.type == "term"]
    stored_sources = {duplicate_key(entry.source) for entry in stored_terms}
    added = []
    notes = []
    without_domain = 0
    for source_key, listings in corpus.glossary.by_source().items():
        term = listings[0]
        if source_key in stored_sources or id_from_content("term", term.source) in corpus.entries:
            continue
        domain = _domain_of(term, domains)
        entry = _term_entry(listings, domain or domains.fallback)
        problems = objections(entry, corpus.config)
        if problems:
            notes.append(f"Skipped '{term.source[:80]}': {problems[0]}")
            continue
        added.append(complete(entry, corpus))
        if domain is None:
            without_domain += 1

    store.add_seeded("glossary", added)
    if added:
        _link_seeded_entries(store, {entry.id for entry in added})
    if without_domain:
        notes.insert(0, domains.fallback_note(without_domain))
    return SeedSummary(added, notes)


def _domain_of(term: GlossaryTerm, domains: DomainGuesser) -> str | None:
    named = domains.named(term.context)
    if named:
        return named
    return domains.choose(domains.count_terms(term.source), domains.count_terms(term.context))


def _term_entry(listings: list[GlossaryTerm], domain: str) -> Entry:
    """Return one entry for a source. If it is listed again, those renderings are alternatives."""
    source = listings[0].source
    reference, *alternatives = dict.fromkeys(listing.target for listing in listings)
    return Entry(
        id=id_from_content("term", source),
        type="term",
        source=source,
        reference=reference,
        alternatives=tuple(alternatives),
        domain=domain,
        origin="glossary",
    )


def _link_seeded_entries(store: Store, new_term_ids: set[str]) -> None:
    """Add new terms to the key terms of seeded entries, so that the order of seeding is free."""
    entries = store.entries().values()
    index = TermIndex(entries, store.config().language_pair)
    changed = []
    for entry in entries:
        is_seeded = entry.id == id_from_content(entry.type, entry.source)
        if entry.type == "term" or not is_seeded:
            continue
        gained = [term_id for term_id in index.find(entry.source) if term_id in new_term_ids]
        if gained:
            changed.append(entry.model_copy(update={"key_terms": (*entry.key_terms, *gained)}))
    store.update_entries(changed)
