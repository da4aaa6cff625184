"""`seed glossary`: a term entry for each term of the glossary."""

from collections import defaultdict

from transjury.analysis.corpus import Corpus
from transjury.domain.entries import Entry, duplicate_key, id_from_content
from transjury.domain.glossary import Glossary, GlossaryTerm
from transjury.seeding.admission import Seeded, objections
from transjury.seeding.completion import complete
from transjury.seeding.domains import Domains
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
    return Seeded(added, [domains.fallback_note(unplaced), *notes] if unplaced else notes)


def by_source(glossary: Glossary) -> dict[str, list[GlossaryTerm]]:
    terms = defaultdict(list)
    for term in glossary.terms:
        terms[duplicate_key(term.source)].append(term)
    return dict(terms)
