"""Items: what people and the judge compare. An item is a whole entry, or a passage of one.

A document is cut into passages, and so is what changed in an update.
A passage is given an `Entry` of its own, so pairs, votes and scores name it as they name any entry.
"""

from collections import Counter
from typing import TYPE_CHECKING, NamedTuple

from transjury.analysis.corpus import Corpus
from transjury.records.entries import Context, Entry, document_id, passage_id
from transjury.records.outputs import Output
from transjury_scoring.text import composed, with_plain_line_ends

if TYPE_CHECKING:
    from transjury.analysis.update_items import UpdateParts

HEADING = "heading"  # the origins of a passage's two contexts
BEFORE = "before"


class Item(NamedTuple):
    """One source, and what each system wrote for it.

    `document` is the id of the stored entry. Votes that share it are not independent.
    `failed` are the systems that lose without a vote: they refused, were cut off, wrote nothing,
    or lost this passage. Equal `texts` are ties. Systems are named by their ids.
    """

    entry: Entry
    document: str
    texts: dict[str, str]
    failed: frozenset[str]

    @property
    def id(self) -> str:
        return self.entry.id

    @property
    def length(self) -> int:
        """The characters of the source."""
        return len(self.entry.source)

    @property
    def heading(self) -> str:
        """The heading above a passage, in the source language."""
        return self._context(HEADING)

    @property
    def before(self) -> str:
        """The source of the passage before this one."""
        return self._context(BEFORE)

    def _context(self, origin: str) -> str:
        if self.entry.is_passage:
            for context in self.entry.contexts:
                if context.origin == origin:
                    return context.text
        return ""


def items_of(corpus: Corpus, entry: Entry) -> list[Item]:
    """Return the items of a stored entry, in reading order."""
    if not entry.is_divided:
        return [_whole_item(corpus, entry)]
    if entry.id not in corpus.passage_items:
        divide = _update_items if entry.is_update else _passage_items
        corpus.passage_items[entry.id] = divide(corpus, entry)
    return corpus.passage_items[entry.id]


def find_item(corpus: Corpus, item_id: str) -> Item | None:
    """Return the item that a pair, a vote or a score names, if it still exists."""
    entry = corpus.entries.get(item_id) or corpus.entries.get(document_id(item_id))
    if entry is None:
        return None
    for item in items_of(corpus, entry):
        if item.id == item_id:
            return item
    return None


def find_entry(corpus: Corpus, item_id: str) -> Entry | None:
    """Return a stored entry, or a passage of one. No output is read."""
    if item_id in corpus.entries:
        return corpus.entries[item_id]
    document = corpus.entries.get(document_id(item_id))
    if document is None or not document.is_divided:
        return None
    for passage in passages_of(corpus, document):
        if passage.id == item_id:
            return passage
    return None


def passages_of(corpus: Corpus, document: Entry) -> list[Entry]:
    """Return the passages of a document that have words, or an update's changes, as entries."""
    if document.is_update:
        return _update_parts(corpus, document).changes
    if document.id not in corpus.passages:
        corpus.passages[document.id] = _passage_entries(corpus, document)
    return corpus.passages[document.id]


def texts_by_item(corpus: Corpus, entry: Entry, text: str) -> list[tuple[Entry, str]]:
    """Cut any translation of a stored entry into its items' texts. Lost passages are left out."""
    if not entry.is_divided:
        return [(entry, text)]
    if entry.is_update:
        return _update_parts(corpus, entry).texts_of(text)
    found = []
    passages = passages_of(corpus, entry)
    for passage, written in zip(passages, texts_of_passages(corpus, entry, text), strict=True):
        if written:
            found.append((passage, written))
    return found


def written_for(
    corpus: Corpus, item_id: str, source_digest: str | None, a: str, b: str
) -> dict[str, str]:
    """Return which of a passage's two texts each system wrote, by system id.

    The document may have changed since the vote, so its earlier outputs are searched too.
    """
    wanted = {composed(a), composed(b)}
    present = {}
    item = find_item(corpus, item_id)
    if item and source_digest in (None, item.entry.source_digest):
        present = {system: text for system, text in item.texts.items() if composed(text) in wanted}
        if set(map(composed, present.values())) == wanted:
            return present

    # A system may since have written the other text, so each version is tried by itself.
    outputs = corpus.shown_outputs(document_id(item_id))
    for version in dict.fromkeys(output.source_digest for output in outputs):
        written = _found_in([one for one in outputs if one.source_digest == version], a, b)
        if set(map(composed, written.values())) == wanted:
            return written
    return _found_in(outputs, a, b) | present


def _found_in(outputs: list[Output], a: str, b: str) -> dict[str, str]:
    """Return which of two passages each system's translated document holds."""
    written = {}
    # One text may be a part of the other, so the longer is tried first.
    for text in sorted((a, b), key=len, reverse=True):
        for output in outputs:
            if output.system not in written and _has_lines(output.text, text):
                written[output.system] = text
    return written


def _has_lines(document: str, passage: str) -> bool:
    lines = composed(with_plain_line_ends(document))
    return f"\n{composed(passage)}\n" in f"\n{lines}\n"


def _whole_item(corpus: Corpus, entry: Entry) -> Item:
    texts = {}
    failed = set()
    for output in corpus.outputs.get(entry.id, ()):
        if output.repeat != 0:
            continue
        if output.status == "ok" and output.text.strip():
            texts[output.system] = output.text
        else:
            failed.add(output.system)
    return Item(entry, entry.id, texts, frozenset(failed))


def _update_parts(corpus: Corpus, update: Entry) -> "UpdateParts":
    from transjury.analysis.update_items import UpdateParts  # It loads the parser.

    if update.id not in corpus.update_parts:
        corpus.update_parts[update.id] = UpdateParts(update, corpus.config.language_pair)
    return corpus.update_parts[update.id]


def _update_items(corpus: Corpus, update: Entry) -> list[Item]:
    whole = _whole_item(corpus, update)
    items = []
    for entry, texts in _update_parts(corpus, update).parts(whole.texts):
        failed = whole.failed | (whole.texts.keys() - texts.keys())
        items.append(Item(entry, update.id, texts, frozenset(failed)))
    return items


def _passage_items(corpus: Corpus, document: Entry) -> list[Item]:
    whole = _whole_item(corpus, document)
    by_system = {}
    for system, text in whole.texts.items():
        by_system[system] = texts_of_passages(corpus, document, text)

    items = []
    for number, passage in enumerate(passages_of(corpus, document)):
        texts = {}
        failed = whole.failed
        for system, passage_texts in by_system.items():
            written = passage_texts[number]
            if written:
                texts[system] = written
            elif written is not None:
                failed |= {system}
        items.append(Item(passage, document.id, texts, failed))
    return items


def _passage_entries(corpus: Corpus, document: Entry) -> list[Entry]:
    cut = corpus.alignments.of(document)
    sources = texts_of_passages(corpus, document, None)
    references: list[str | None] = [None] * len(sources)
    if document.reference:
        references = texts_of_passages(corpus, document, document.reference)

    passages: list[Entry] = []
    seen: Counter[str] = Counter()
    for number, source in enumerate(sources):
        lines = cut.lines[number]
        assert source and lines  # Only a translation can lose or join a passage.
        contexts = []
        if cut.headings[number].strip():
            contexts.append(Context(text=cut.headings[number], origin=HEADING))
        if passages:
            contexts.append(Context(text=passages[-1].source, origin=BEFORE))
        fields = {
            "id": passage_id(document.id, source, seen[source]),
            "source": source,
            "reference": references[number] or "",
            "contexts": tuple(contexts),
            "origin": f"{document.path or document.id}:{lines[0]}",
        }
        passages.append(document.model_copy(update=fields))
        seen[source] += 1
    return passages


def texts_of_passages(corpus: Corpus, document: Entry, translation: str | None) -> list[str | None]:
    """Return each passage of a translation or the source: "" if lost, None if joined to another."""
    text = document.source if translation is None else translation
    lines = with_plain_line_ends(text).split("\n")
    texts: list[str | None] = []
    for place in corpus.alignments.of(document, translation).lines:
        if place is None:
            texts.append(None)
            continue
        first, last = place
        kept = lines[first - 1 : last] if first else []
        while kept and not kept[-1].strip():
            kept.pop()
        texts.append("\n".join(kept))
    return texts
