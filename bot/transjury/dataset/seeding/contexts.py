"""`seed contexts`: sentences from lectures that show each term in use."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from transjury.analysis.corpus import Corpus
from transjury.dataset.completion import TermIndex
from transjury.dataset.files import Document, find_documents, read_document
from transjury.dataset.seeding import sentences
from transjury.dataset.seeding.domains import DomainGuesser
from transjury.records.base import digest
from transjury.records.entries import Context, Entry, duplicate_key
from transjury.store import Store
from transjury_scoring import documents
from transjury_scoring.documents.sentences import is_whole_sentence
from transjury_scoring.languages import Language, language

MAX_CONTEXTS = 5
_DOMAINS_PER_LECTURE = 2


class _Rank(NamedTuple):
    """How good a use of a term is as its context. The lowest is the best."""

    is_in_another_domain: bool  # There, the term may have another sense.
    earlier_uses_in_lecture: int  # This spreads a term's contexts over the lectures.
    tie_breaker: str


class _Use(NamedTuple):
    rank: _Rank
    context: Context


def seed_contexts(store: Store, folder: Path) -> list[Entry]:
    """Give each term more contexts, up to the limit. Return the terms that gained one."""
    corpus = Corpus(store)
    changed = []
    for term_id, uses in _find_uses(corpus, folder).items():
        entry = corpus.entries[term_id]
        contexts = _with_best_uses(entry.contexts, uses)
        if contexts != entry.contexts:
            changed.append(entry.model_copy(update={"contexts": contexts}))
    store.update_entries(changed)
    return changed


def _find_uses(corpus: Corpus, folder: Path) -> dict[str, list[_Use]]:
    """Return the sentences that use each term, by the term's id."""
    languages = corpus.config.language_pair
    index = TermIndex(corpus.entries.values(), languages)
    domains = DomainGuesser(corpus)
    folder_name = folder.resolve().name
    uses: dict[str, list[_Use]] = defaultdict(list)
    for name, path in find_documents(folder).items():
        document = read_document(name, path)
        counts = domains.count_terms_in_blocks(document.blocks)
        lecture_domains = [domain for domain, _ in counts.most_common(_DOMAINS_PER_LECTURE)]
        earlier_uses: Counter[str] = Counter()
        for line, text in _whole_sentences(document, language(languages.source)):
            context = Context(text=text, origin=f"{folder_name}/{name}:{line}")
            for term_id in index.find(text):
                is_in_another_domain = corpus.entries[term_id].domain not in lecture_domains
                rank = _Rank(is_in_another_domain, earlier_uses[term_id], digest(text))
                uses[term_id].append(_Use(rank, context))
                earlier_uses[term_id] += 1
    return uses


def _whole_sentences(document: Document, lang: Language) -> Iterator[tuple[int, str]]:
    """Yield each sentence of a good length, with the line on which its block starts."""
    for block in document.blocks:
        if block.kind not in ("paragraph", "item") or lang.is_foreign(block.prose):
            continue
        texts = sentences.split(block, lang)
        for text in texts:
            if not is_whole_sentence(text):
                continue
            prose = block.prose if len(texts) == 1 else documents.prose(text)
            if sentences.has_good_length(prose, lang):
                yield block.line, text


def _with_best_uses(present: tuple[Context, ...], uses: list[_Use]) -> tuple[Context, ...]:
    """Return the present contexts, followed by the best uses that do not repeat one."""
    contexts = list(present)
    for use in sorted(uses, key=lambda use: use.rank):
        if len(contexts) >= MAX_CONTEXTS:
            break
        taken = [duplicate_key(context.text) for context in contexts]
        if not sentences.is_near_duplicate(duplicate_key(use.context.text), taken):
            contexts.append(use.context)
    return tuple(contexts)
