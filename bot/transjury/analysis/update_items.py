"""The items of an update. People and the judge see only the changes of its source.

The rest needs no vote. A system loses each passage that it should have left alone and did not, and
each change of code, markup or structure that it did not follow.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from transjury.records.config import LanguagePair
from transjury.records.entries import Entry, passage_id
from transjury_scoring.documents import MYST, format_of
from transjury_scoring.languages import language
from transjury_scoring.updates.changes import Outcome, Update


class UpdatePart(NamedTuple):
    """A part of an update, and each system's text for it. A system that lost it has none."""

    entry: Entry
    texts: dict[str, str]


def read_update(entry: Entry, languages: LanguagePair) -> Update:
    """Compare the two sources of an update."""
    return Update(
        entry.old_source,
        entry.source,
        entry.old_translation,
        (language(languages.source), language(languages.target)),
        reference=entry.reference,
        text_format=format_of(entry.path) or MYST,
    )


class UpdateParts:
    """Divides one update. `changes` are the entries that can be put before voters."""

    def __init__(self, entry: Entry, languages: LanguagePair) -> None:
        self._entry = entry
        self._update = read_update(entry, languages)
        self._outcomes: dict[str, Outcome] = {}
        self._by_number = self._change_entries()
        self.changes = list(self._by_number.values())

    def texts_of(self, translation: str) -> list[tuple[Entry, str]]:
        """Return what a translation has for each change, unless it loses there without a vote."""
        found = []
        for number, change in self._by_number.items():
            text = self._text_for(number, translation)
            if text:
                found.append((change, text))
        return found

    def parts(self, translations: dict[str, str]) -> list[UpdatePart]:
        """Return the changes, and then the other parts that some system got wrong.

        Parts that all systems left alone are not listed, so that they hide no difference.
        """
        parts = []
        for number, change in self._by_number.items():
            texts = {system: self._text_for(number, text) for system, text in translations.items()}
            parts.append(
                UpdatePart(change, {system: text for system, text in texts.items() if text})
            )

        outcomes = {system: self._outcome(text) for system, text in translations.items()}
        for number, (source, old_text, passed) in enumerate(self._checked_parts(outcomes)):
            if len(passed) < len(outcomes) and source.strip() and old_text.strip():
                entry = self._part(passage_id(self._entry.id, "no vote", number), source)
                # All who passed get the same text, so they tie and are never paired.
                parts.append(UpdatePart(entry, dict.fromkeys(passed, old_text)))
        return parts

    def _checked_parts(self, outcomes: dict[str, Outcome]) -> Iterator[tuple[str, str, list[str]]]:
        """Yield the source, the old translation, and the systems that did right by each part."""
        update = self._update
        old_text_of = update.translation.text_of
        for number, passage in enumerate(update.unchanged):
            passed = [system for system, one in outcomes.items() if one.unchanged[number]]
            yield update.old.text_of(passage.source), old_text_of(passage.translated), passed
        for number, change in enumerate(update.changes):
            if not change.new:
                passed = [system for system, one in outcomes.items() if one.changes[number]]
                yield update.old.text_of(change.old), old_text_of(change.translated), passed
        lines = "\n".join(update.own_lines)
        yield lines, lines, [system for system, one in outcomes.items() if all(one.own_lines)]

    def _text_for(self, number: int, translation: str) -> str:
        outcome = self._outcome(translation)
        is_stale = outcome.changes[number] is False
        if is_stale and not self._update.changes[number].is_only_wording:
            return ""
        return outcome.texts[number]

    def _outcome(self, translation: str) -> Outcome:
        if translation not in self._outcomes:
            self._outcomes[translation] = self._update.outcome(translation)
        return self._outcomes[translation]

    def _change_entries(self) -> dict[int, Entry]:
        """Return an entry for each change that is not a removal, by the number of the change."""
        update = self._update
        entries = {}
        seen: Counter[str] = Counter()
        for number, change in enumerate(update.changes):
            source = update.new.text_of(change.new)
            if not source:
                continue
            reference = self._entry.reference
            entries[number] = self._part(
                passage_id(self._entry.id, source, seen[source]),
                source,
                old_source=update.old.text_of(change.old),
                old_translation=update.translation.text_of(change.translated),
                reference=self._outcome(reference).texts[number] if reference else "",
            )
            seen[source] += 1
        return entries

    def _part(self, item_id: str, source: str, **texts: str) -> Entry:
        empty = {"old_source": "", "old_translation": "", "reference": ""}
        return self._entry.model_copy(update={"id": item_id, "source": source} | empty | texts)
