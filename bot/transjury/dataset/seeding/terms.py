"""`seed glossary`: a term entry for each term of the glossary."""

from transjury.analysis.corpus import Corpus
from transjury.dataset.seeding.admission import Seeded, objections
from transjury.dataset.seeding.completion import TermIndex, complete
from transjury.dataset.seeding.domains import Domains
from transjury.glossary.evidence import by_source
from transjury.records.entries import Entry, duplicate_key, id_from_content
from transjury.store import Store


def seed_terms(store: Store) -> Seeded:
    """A source listed twice is one entry, whose later renderings are its alternatives."""
    corpus = Corpus(store)
    domains = Domains(corpus)
    held = {duplicate_key(e.source) for e in corpus.entries.values() if e.type == "term"}
    added, notes, unplaced = [], [], 0
    for key, (term, *others) in by_source(corpus.glossary).items():
        entry_id = id_from_content("term", term.source)
        if key in held or entry_id in corpus.entries:
            continue
        domain = domains.named(term.context) or domains.choose(
            domains.signs(term.source), domains.signs(term.context)
        )
        entry = Entry(
            id=entry_id,
            type="term",
            source=term.source,
            reference=term.target,
            alternatives=tuple(dict.fromkeys(t.target for t in others if t.target != term.target)),
            domain=domain or domains.fallback,
            origin="glossary",
        )
        if problems := objections(entry, corpus.config):
            notes.append(f"Skipped '{term.source[:80]}': {problems[0]}")
        else:
            added.append(complete(entry, corpus))
            unplaced += domain is None
    store.add_seeded("glossary", added)
    if added:
        _link(store, {entry.id for entry in added})
    return Seeded(added, [domains.fallback_note(unplaced), *notes] if unplaced else notes)


def _link(store: Store, new_terms: set[str]) -> None:
    """So that it does not matter whether lectures were seeded before the glossary or after."""
    entries = store.entries().values()
    index = TermIndex(entries, store.config().language_pair)
    store.update_entries(
        entry.model_copy(update={"key_terms": (*entry.key_terms, *gained)})
        for entry in entries
        if entry.type != "term"
        and entry.id == id_from_content(entry.type, entry.source)
        and (gained := [term for term in index.find(entry.source) if term in new_terms])
    )
