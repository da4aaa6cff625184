"""`seed contexts`: sentences from lectures that show each term in use."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from rapidfuzz import fuzz

from transjury.analysis.corpus import Corpus
from transjury.dataset.seeding import sentences
from transjury.dataset.seeding.admission import NEAR_DUPLICATE
from transjury.dataset.seeding.completion import TermIndex
from transjury.dataset.seeding.documents import Document, find_documents, read_document
from transjury.dataset.seeding.domains import Domains
from transjury.records.base import digest
from transjury.records.entries import Context, Entry, duplicate_key
from transjury.store import Store
from transjury_scoring import documents
from transjury_scoring.documents.sentences import is_whole_sentence
from transjury_scoring.languages import Language, language

MAX_CONTEXTS = 5


def seed_contexts(store: Store, folder: Path) -> list[Entry]:
    """Top up each term's contexts, and return the terms that gained one."""
    corpus = Corpus(store)
    languages = corpus.config.language_pair
    index, domains = TermIndex(corpus.entries.values(), languages), Domains(corpus)
    found: dict[str, list[tuple[tuple[bool, int, str], Context]]] = defaultdict(list)
    for name, path in find_documents(folder).items():
        document = read_document(name, path)
        topics = [topic for topic, _ in domains.of_lecture(document.blocks).most_common(2)]
        seen: Counter[str] = Counter()
        for line, text in _sentences(document, language(languages.source)):
            context = Context(text=text, origin=f"{folder.resolve().name}/{name}:{line}")
            for term in index.find(text):
                # A lecture in the term's domain is likelier to use it in the right sense, and
                # every lecture's first use comes before any second.
                rank = corpus.entries[term].domain not in topics, seen[term], digest(text)
                found[term].append((rank, context))
                seen[term] += 1
    changed = []
    for term, uses in found.items():
        entry = corpus.entries[term]
        ranked = [context for _, context in sorted(uses, key=lambda use: use[0])]
        if (contexts := _top_up(entry.contexts, ranked)) != entry.contexts:
            changed.append(entry.model_copy(update={"contexts": contexts}))
    store.update_entries(changed)
    return changed


def _sentences(document: Document, lang: Language) -> Iterator[tuple[int, str]]:
    for block in document.blocks:
        if block.kind in ("paragraph", "item") and not lang.is_foreign(block.prose):
            pieces = sentences.split(block, lang)
            for text in filter(is_whole_sentence, pieces):
                if sentences.is_handy(documents.prose(text) if pieces[1:] else block.prose, lang):
                    yield block.line, text


def _top_up(contexts: tuple[Context, ...], ranked: list[Context]) -> tuple[Context, ...]:
    for context in ranked:
        if len(contexts) >= MAX_CONTEXTS:
            break
        key = duplicate_key(context.text)
        if all(fuzz.ratio(key, duplicate_key(kept.text)) < NEAR_DUPLICATE for kept in contexts):
            contexts += (context,)
    return contexts
