"""What the voting page is told about one pair. `assets/vote/screen.js` draws it."""

from collections.abc import Iterator
from html import escape
from typing import NamedTuple

from transjury.analysis.blindness import Giveaways
from transjury.analysis.corpus import Corpus
from transjury.analysis.decks import ShownDeck
from transjury.analysis.items import BEFORE, HEADING, find_entry
from transjury.dashboard.rendering import markup_pair, render, render_pair
from transjury.records.entries import Entry


class _Context(NamedTuple):
    """Something that helps to understand the source. A long one may show only its last lines."""

    label: str
    html: str
    shows_only_end: bool = False


class _Source(NamedTuple):
    """The HTML of what was translated."""

    rendered: str
    markup: str
    contexts: list[_Context]


def describe_pairs(corpus: Corpus, deck: ShownDeck) -> Iterator[dict[str, object]]:
    """Yield the deck's pairs that can still be judged blind. A check looks like any other."""
    giveaways = Giveaways(corpus)
    for pair in deck.pairs:
        entry = find_entry(corpus, pair.entry)
        if entry is None:
            continue
        if giveaways.was_named(entry, pair.a) or giveaways.was_named(entry, pair.b):
            continue
        source = _describe_source(entry)
        yield {
            "deck": deck.id,
            "number": pair.number,
            "key": pair.key,
            "item": entry.id,
            "revealedBy": giveaways.entries_that_reveal(entry),
            "contexts": source.contexts,
            "rendered": [source.rendered, *render_pair(pair.a, pair.b)],
            "markup": [source.markup, *markup_pair(pair.a, pair.b)],
        }


def _describe_source(entry: Entry) -> _Source:
    if entry.is_update:
        return _describe_change(entry)
    return _Source(render(entry.source), escape(entry.source, quote=False), _contexts(entry))


def _describe_change(entry: Entry) -> _Source:
    """Show an update's source with its change marked, below what it replaces."""
    contexts = _contexts(entry)
    if not entry.old_source:
        contexts.append(_Context("Update", "<p>This text was added to the source.</p>"))
        return _Source(render(entry.source), escape(entry.source, quote=False), contexts)

    old, new = render_pair(entry.old_source, entry.source)
    old_markup, new_markup = markup_pair(entry.old_source, entry.source)
    if old == new:  # A reader sees no difference, as when only an address changed.
        old, new = f"<pre>{old_markup}</pre>", f"<pre>{new_markup}</pre>"
    contexts.append(_Context("Judge only what changed. Old source", old))
    return _Source(new, new_markup, contexts)


def _contexts(entry: Entry) -> list[_Context]:
    if not entry.is_passage:
        return [_Context("In use", render(context.text)) for context in entry.contexts[:1]]
    contexts = []
    for context in entry.contexts:
        if context.origin == HEADING:
            contexts.append(_Context("Section", render(context.text)))
        elif context.origin == BEFORE:
            contexts.append(_Context("Before", render(context.text), shows_only_end=True))
    return contexts
