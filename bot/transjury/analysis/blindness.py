"""Which entries are hidden, so that votes stay blind. Whatever shows an entry asks here.

While an entry has an open pair, only its source may be shown. Its reference, its outputs and
their authors are hidden. So are those of any entry with the same source, which would give the
first away.
"""

from functools import cached_property

from transjury.analysis.corpus import Corpus
from transjury.records.entries import document_id, duplicate_key

_MASK = "[hidden while it is judged]"


class HiddenEntries:
    """The entries that are being judged. Test an entry's id with `in`."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._issue_by_source = {
            duplicate_key(pair.source): pair.issue for pair in corpus.open_pairs
        }

    def __contains__(self, entry_id: object) -> bool:
        return entry_id in self._issue_by_entry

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
