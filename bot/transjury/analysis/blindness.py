"""The rules that keep votes blind: nobody learns the systems without deliberately looking them up.

- Judging issues, decks and the voting page never tie a text to a system.
- The entry browser shows authors and references only when the reader asks. The voting page then
  skips those entries in that browser.
- A text whose author a reveal has named is in no later pair, on the page or in an issue.
- What the bot shows unasked, such as a report or the reply to an exercise, leaves out the entries
  that have an open pair.

Entries with the same source count as one, because either would give the other away.
"""

from collections import defaultdict
from functools import cached_property

from transjury.analysis.corpus import Corpus
from transjury.records.entries import Entry, document_id, duplicate_key
from transjury_scoring.text import composed

REVEALED_VOTES = ("reaction", "comment")  # these are cast on a judging issue, which has a reveal
_MASK = "[hidden while it is judged]"


class Giveaways:
    """Where a voter may have learnt who wrote a text. Whatever makes pairs asks here."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus

    def has_reveal(self, item: Entry) -> bool:
        """Say whether a reveal has named the author of any text for this item."""
        return item.source_digest in self._named_texts

    def was_named(self, item: Entry, text: str) -> bool:
        """Say whether the reveal of a judging issue has named this text's author, or soon will."""
        named = self._named_texts.get(item.source_digest)
        if named is None:
            return False
        # Every reveal also shows the reference.
        return composed(text) in named or composed(text) == composed(item.reference)

    def entries_that_reveal(self, item: Entry) -> list[str]:
        """Return the ids of the entries under which the entry browser shows this item's authors."""
        own_id = document_id(item.id) if item.is_passage else item.id
        same_source = self._ids_by_source.get(duplicate_key(item.source), [])
        return sorted({own_id, *same_source})

    @cached_property
    def _named_texts(self) -> dict[str | None, set[str]]:
        """The texts that were voted on in judging issues, by the digest of their source."""
        corpus = self._corpus
        # The votes of an excluded person count for nothing, but they had their reveals.
        votes = corpus.store.judgments if corpus.config.voting.excluded else corpus.judgments
        named = defaultdict(set)
        for vote in votes:
            if vote.via in REVEALED_VOTES:
                named[vote.source_digest].add(composed(vote.a.text or ""))
                named[vote.source_digest].add(composed(vote.b.text or ""))
        return named

    @cached_property
    def _ids_by_source(self) -> dict[str, list[str]]:
        ids = defaultdict(list)
        for entry in self._corpus.entries.values():
            if not entry.has_passages:
                ids[duplicate_key(entry.source)].append(entry.id)
        return ids


class HiddenEntries:
    """The entries that are being judged. Test the id of an entry or a passage with `in`."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._issue_by_source = {
            duplicate_key(pair.source): pair.issue for pair in corpus.open_pairs
        }
        self._in_pairs = {pair.entry for pair in corpus.open_pairs}  # passages among them

    def __contains__(self, entry_id: object) -> bool:
        return entry_id in self._issue_by_entry or entry_id in self._in_pairs

    def __len__(self) -> int:
        return len(self._issue_by_entry)

    def has_source(self, source: str) -> bool:
        """Say whether translations of this source are hidden, as for a term of the glossary."""
        return bool(self._issue_by_source) and duplicate_key(source) in self._issue_by_source

    def issue(self, entry_id: str) -> int | None:
        """Return the issue of the pair that hides an entry, if it has been opened."""
        return self._issue_by_entry[entry_id]

    def mask_answers(self, prompt: str) -> str:
        """Mask the references of hidden entries that a prompt spells out, as examples or terms."""
        folded = prompt.casefold()
        for entry_id in self._issue_by_entry:
            entry = self._corpus.entries[entry_id]
            if entry.source.casefold() not in folded:
                continue
            for answer in (entry.reference, *entry.alternatives):
                if answer:
                    prompt = prompt.replace(answer, _MASK)
        return prompt

    @cached_property
    def _issue_by_entry(self) -> dict[str, int | None]:
        issues: dict[str, int | None] = {}
        if not self._issue_by_source:
            return issues
        for entry in self._corpus.entries.values():
            source = duplicate_key(entry.source)
            if source in self._issue_by_source:
                issues[entry.id] = self._issue_by_source[source]
        # An entry's source may have been edited since its pair was opened.
        # A pair on a passage hides its whole document.
        for pair in self._corpus.open_pairs:
            if document_id(pair.entry) in self._corpus.entries:
                issues[document_id(pair.entry)] = pair.issue
        return issues
