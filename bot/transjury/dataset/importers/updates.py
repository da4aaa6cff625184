"""`import updates`: each section that changed between two versions of a source, as one entry."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path

from transjury.analysis.corpus import Corpus
from transjury.analysis.items import HEADING
from transjury.analysis.progress import Progress, silent, with_progress
from transjury.dataset.completion import complete
from transjury.dataset.entry_checks import length_problem
from transjury.dataset.files import Document
from transjury.dataset.importers.documents import (
    add_note,
    check_languages,
    id_from_path,
    read_files,
    read_folder,
)
from transjury.dataset.importers.summary import ImportSummary
from transjury.dataset.language_check import is_in_another_language
from transjury.dataset.seeding.domains import DomainGuesser
from transjury.parsing.words import choose
from transjury.records.base import digest
from transjury.records.config import LanguagePair
from transjury.records.entries import Context, Entry
from transjury.records.entry_types import TYPE_RULES
from transjury.records.errors import UserError
from transjury.store import Store
from transjury_scoring.documents import MYST, format_of, prose_of
from transjury_scoring.languages import language
from transjury_scoring.updates.revisions import (
    Section,
    Version,
    earlier_sections,
    sections_of,
    translated_sections,
)

_LONGEST_FILE = TYPE_RULES["document"].max_translation_length
_NO_FILE = Document("", "")
_LONG_AGO = datetime.min.replace(tzinfo=UTC)


def import_updates(
    store: Store,
    old_source: Path,
    new_source: Path,
    old_translation: Path,
    now: datetime,
    *,
    references: Path | None = None,
    domain: str | None = None,
    progress: Progress = silent,
) -> ImportSummary:
    """Add the changed sections of three folders, or of three files: all of them, or none."""
    corpus = Corpus(store)
    languages = corpus.config.language_pair
    if domain:
        domain = choose(domain, corpus.config.domains, "domain")
    paths = [old_source, new_source, old_translation, *([references] if references else [])]
    old, new, translated, *others = _read_all(paths)
    updated = others[0] if others else {}
    check_languages(old, translated, languages)
    check_languages(new, updated, languages)

    collector = _UpdateCollector(corpus, domain, now)
    names = sorted(old.keys() & new.keys() & translated.keys())
    if not names:
        raise UserError(
            f"No file has the same path in {old_source}, {new_source} and {old_translation}."
        )
    for name in with_progress(names, "Documents compared", progress):
        if old[name].text != new[name].text:
            collector.add(old[name], new[name], translated[name], updated.get(name, _NO_FILE))

    store.language_of_entries.record(languages)
    for source in collector.sources:
        store.add_updated_document(source)
    for entry in collector.new:
        store.write_entry_file(store.entry_path(entry.type, entry.id), [entry])
    store.update_entries(collector.changed)

    notes: list[str] = []
    for subject, places in collector.remarks.items():
        add_note(notes, subject, places)
    add_note(notes, "New files, which are for 'import documents'", new.keys() - old.keys())
    add_note(notes, "Removed files, which make no entry", old.keys() - new.keys())
    add_note(
        notes, "Left out, as they have no old translation", (old.keys() & new.keys()) - {*names}
    )
    if references:
        changed_files = {entry.path for entry in collector.new}
        add_note(notes, "With no reference", changed_files - updated.keys())
    added = {"updates": len(collector.new), "versions of updates": len(collector.changed)}
    return ImportSummary(added, notes)


def latest_updates(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    """Return each document's updates, by path. Only its last imported version counts."""
    by_path: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        if entry.is_update and entry.document:
            by_path[entry.path].append(entry)
    latest = {}
    for path, updates in by_path.items():
        last = max(updates, key=lambda entry: entry.added or _LONG_AGO)
        latest[path] = [entry for entry in updates if entry.document == last.document]
    return latest


def cut_like(sections: list[Section], translation: Document, languages: LanguagePair) -> list[str]:
    """Return the translation of each section of a source, or "" where it has none."""
    source_lang = language(languages.source)
    target_lang = language(languages.target)
    return translated_sections(sections, _version(translation), source_lang, target_lang)


def sections_in(document: Document) -> list[Section]:
    return sections_of(_version(document))


def _version(document: Document) -> Version:
    return Version(document.text, format_of(document.name) or MYST)


def _read_all(paths: list[Path]) -> list[dict[str, Document]]:
    """Return the documents of each path. Single files all get the name of the new source."""
    if len({path.resolve() for path in paths}) < len(paths):
        raise UserError("The same path is given twice. Each version needs a path of its own.")
    if all(path.is_dir() for path in paths):
        return [read_folder(path, _LONGEST_FILE) for path in paths]
    if any(path.is_dir() for path in paths):
        raise UserError("Give only folders or only files, and not some of each.")
    return [read_files({paths[1].name: path}, _LONGEST_FILE) for path in paths]


class _UpdateCollector:
    """Sorts changed sections into `new` entries, and stored ones that have `changed`."""

    def __init__(self, corpus: Corpus, domain: str | None, now: datetime) -> None:
        self.new: list[Entry] = []
        self.changed: list[Entry] = []
        self.sources: list[str] = []
        self.remarks: dict[str, set[str]] = defaultdict(set)
        self._corpus = corpus
        self._languages = corpus.config.language_pair
        self._domain = domain
        self._guesser = DomainGuesser(corpus)
        self._now = now
        self._latest = latest_updates(corpus.entries.values())

    def add(self, old: Document, new: Document, translation: Document, reference: Document) -> None:
        """Note the changed sections of one file."""
        for source in (old, new):
            if is_in_another_language(prose_of(source.blocks), self._languages):
                raise UserError(
                    f"A source of {new.name} is not in {language(self._languages.source).name}. "
                    "The order is: old source, new source, old translation."
                )
        old_sections = sections_in(old)
        new_sections = sections_in(new)
        earlier = earlier_sections(old_sections, new_sections)
        old_texts = cut_like(old_sections, translation, self._languages)
        references = cut_like(new_sections, reference, self._languages)
        domain = self._domain or self._guesser.of_document(new.blocks)

        for place, section in enumerate(new_sections):
            texts = {"old_source": "", "old_translation": ""}
            if place in earlier:
                old_section = old_sections[earlier[place]]
                if old_section.keys == section.keys:
                    continue
                old_text = old_texts[earlier[place]]
                if old_text:
                    texts = {"old_source": old_section.text, "old_translation": old_text}
                else:
                    self._remark("Taken as new, as the old translation lacks them", new, section)
            self._add_section(new, section, domain, references[place], **texts)
        for place in set(range(len(old_sections))) - set(earlier.values()):
            self._remark("Removed sections, which make no entry", old, old_sections[place])

    def _add_section(
        self,
        document: Document,
        section: Section,
        domain: str,
        reference: str,
        old_source: str,
        old_translation: str,
    ) -> None:
        identity = (document.name, document.text, str(section.line), old_source, old_translation)
        has_title = bool(section.title.strip())
        entry = Entry(
            id=id_from_path("update", document.name, digest(*identity)),
            type="update",
            source=section.text,
            old_source=old_source,
            old_translation=old_translation,
            reference=reference,
            domain=domain,
            contexts=(Context(text=section.title, origin=HEADING),) if has_title else (),
            origin=f"{document.name}:{section.line}",
            path=document.name,
            document=digest(document.text),
            added=self._now,
        )
        stored = self._corpus.entries.get(entry.id)
        if length_problem(entry):
            limit = TYPE_RULES["update"].max_length
            self._remark(f"Left out, as they exceed {limit:,} characters", document, section)
            return
        if document.text not in self.sources[-1:]:
            self.sources.append(document.text)
        if stored is None:
            self.new.append(complete(entry, self._corpus))
            return
        fields = {
            "reference": reference or stored.reference,
            "domain": self._domain or stored.domain,
            # `import outputs` answers the version of a file that was imported last.
            "added": stored.added if self._is_latest(stored) else self._now,
        }
        if stored.model_copy(update=fields) != stored:
            self.changed.append(stored.model_copy(update=fields))

    def _is_latest(self, stored: Entry) -> bool:
        return stored.document == self._latest[stored.path][0].document

    def _remark(self, subject: str, document: Document, section: Section) -> None:
        self.remarks[subject].add(f"{document.name}:{section.line}")
