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

_CONTEXT_LABELS = {HEADING: "Section", BEFORE: "Before"}


class _Source(NamedTuple):
    """The HTML of what was translated. Each context has a label."""

    rendered: str
    markup: str
    contexts: list[tuple[str, str]]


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
    contexts = []
    if entry.is_passage:
        for context in entry.contexts:
            contexts.append((_CONTEXT_LABELS[context.origin], render(context.text)))
    elif entry.contexts:
        contexts.append(("In use", render(entry.contexts[0].text)))
    return _Source(render(entry.source), escape(entry.source, quote=False), contexts)
