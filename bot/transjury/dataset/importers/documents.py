"""`import documents`: each file of a folder as one entry."""

import re
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from transjury.analysis.corpus import Corpus
from transjury.analysis.progress import Progress, silent, with_progress
from transjury.dataset.completion import complete
from transjury.dataset.files import (
    Document,
    find_documents_and_texts,
    find_other_documents,
    read_document,
)
from transjury.dataset.importers.summary import ImportSummary
from transjury.dataset.language_check import is_in_another_language, refuse_other_languages
from transjury.dataset.seeding.domains import DomainGuesser
from transjury.parsing.words import choose
from transjury.records.base import digest
from transjury.records.config import LanguagePair
from transjury.records.entries import Entry, control_character_problem
from transjury.records.entry_types import TYPE_RULES
from transjury.records.errors import UserError
from transjury.store import Store
from transjury_scoring.documents import prose_of
from transjury_scoring.documents.passages import has_words
from transjury_scoring.languages import language
from transjury_scoring.text import name_some

_RULES = TYPE_RULES["document"]
_LONGEST_NAME_IN_ID = 60
# The languages are told from the start of a few documents.
_SAMPLED_DOCUMENTS = 10
_SAMPLED_CHARACTERS = 5_000


def import_documents(
    store: Store,
    folder: Path,
    references: Path | None = None,
    *,
    domain: str | None = None,
    progress: Progress = silent,
) -> ImportSummary:
    """Add the folder's new documents and update those that changed: all of them, or none."""
    corpus = Corpus(store)
    if references and references.resolve() == folder.resolve():
        raise UserError("The documents and their references must be in two different folders.")
    if domain:
        domain = choose(domain, corpus.config.domains, "domain")
    sources = read_folder(folder, _RULES.max_length, besides=references)
    translations = _read_references(references, folder, sources) if references else {}
    check_languages(sources, translations, corpus.config.language_pair)

    collector = _DocumentCollector(corpus, sources, domain)
    for name in with_progress(list(sources), "Documents read", progress):
        reference = translations[name].text if name in translations else None
        collector.add(Document(name, sources[name].text), reference)
    source_language = language(corpus.config.language_pair.source).name
    if collector.foreign and not collector.accepted:
        raise UserError(
            f"The documents are not in {source_language}, which language_pair names as the source."
        )
    store.language_of_entries.record(corpus.config.language_pair)
    for entry in collector.new:
        store.write_entry_file(store.entry_path(entry.type, entry.id), [entry])
    store.update_entries([*collector.changed, *collector.newly_deleted()])

    notes = collector.notes()
    add_note(notes, f"Left out, as they are not in {source_language}", collector.foreign)
    if references:
        add_note(notes, "With no reference", sources.keys() - translations.keys())
        add_note(notes, "References with no document", translations.keys() - sources.keys())
    add_note(
        notes,
        "Left out, as they are not Markdown",
        set(find_other_documents(folder)) - sources.keys(),
    )
    added = {"documents": len(collector.new), "versions of documents": len(collector.changed)}
    return ImportSummary(added, notes)


def read_folder(folder: Path, max_length: int, besides: Path | None = None) -> dict[str, Document]:
    """Return a folder's documents by path, or raise one error that names every bad file."""
    return read_files(find_documents_and_texts(folder, besides), max_length)


def read_files(paths: dict[str, Path], max_length: int) -> dict[str, Document]:
    """Return these files under the same names, or raise one error that names every bad one."""
    documents = {}
    problems: list[str] = []
    for name, path in paths.items():
        try:
            document = read_document(name, path)
        except UserError as error:
            problems += error.problems
            continue
        unprintable = control_character_problem(document.text)
        if len(document.text) > max_length:
            length = f"{len(document.text):,} characters, and the limit is {max_length:,}"
            problems.append(f"{path} has {length}; split or move it.")
        elif unprintable:
            problems.append(f"{path} {unprintable}.")
        documents[name] = document
    if problems:
        raise UserError(*problems, "Nothing was imported.")
    return documents


def _read_references(
    references: Path, folder: Path, sources: dict[str, Document]
) -> dict[str, Document]:
    translations = read_folder(references, _RULES.max_translation_length, besides=folder)
    if sources.keys().isdisjoint(translations):
        raise UserError(
            f"No file has the same path in {folder} and {references}: the first holds "
            f"{next(iter(sources))}, the second {next(iter(translations))}."
        )
    return {name: document for name, document in translations.items() if document.text.strip()}


def check_languages(
    sources: dict[str, Document], translations: dict[str, Document], languages: LanguagePair
) -> None:
    """Raise an error if the sources and their translations are not in the benchmark's languages."""
    texts = []
    for name in [name for name in sources if name in translations][:_SAMPLED_DOCUMENTS]:
        source = sources[name].text[:_SAMPLED_CHARACTERS]
        texts.append((source, translations[name].text[:_SAMPLED_CHARACTERS]))
    if texts:
        refuse_other_languages(texts, languages, "folders")


class _DocumentCollector:
    """Sorts a folder's files into `new` entries and `changed` ones."""

    def __init__(self, corpus: Corpus, sources: dict[str, Document], domain: str | None) -> None:
        self.new: list[Entry] = []
        self.changed: list[Entry] = []
        self.accepted = 0  # also counts the files that have not changed
        self.foreign: set[str] = set()  # A folder often holds its translations in a subfolder.
        self._corpus = corpus
        self._domain = domain
        self._guesser = DomainGuesser(corpus)
        self._by_path = documents_by_path(corpus.entries.values())
        self._absent = {path: entry for path, entry in self._by_path.items() if path not in sources}
        self._follow_moves(sources)
        # If no stored document is in this folder, it is another folder, and nothing was deleted.
        self._is_same_folder = len(self._absent) < len(self._by_path)
        self._wordless: set[str] = set()
        self._lost_reference: set[str] = set()

    def add(self, document: Document, reference: str | None) -> None:
        """Note one file. `reference` is None if this import brings none for it."""
        stored = self._by_path.get(document.name)
        is_same_source = stored is not None and stored.source == document.text
        if not is_same_source and not self._accept(document):
            if stored and not stored.deleted:  # Its old text is no longer in the folder.
                self.changed.append(stored.model_copy(update={"deleted": True}))
            return
        self.accepted += 1
        if stored is None:
            self.new.append(self._new_entry(document, reference or ""))
            return

        if reference is None:
            # An old reference would count against every right translation of the new text.
            reference = stored.reference if is_same_source else ""
            if stored.reference and not is_same_source:
                self._lost_reference.add(document.name)
        fields = {"path": document.name, "source": document.text, "reference": reference}
        others = {"domain": self._domain or stored.domain, "deleted": False}
        entry = stored.model_copy(update=fields | others)
        if not is_same_source:
            entry = entry.model_copy(update={"key_terms": ()})
            entry = complete(entry, self._corpus, document.blocks)
        if entry != stored:
            self.changed.append(entry)

    def newly_deleted(self) -> list[Entry]:
        """Return the entries whose files have gone, marked as deleted. Their votes are kept."""
        if not self._is_same_folder:
            return []
        gone = [entry for entry in self._absent.values() if not entry.deleted]
        return [entry.model_copy(update={"deleted": True}) for entry in gone]

    def notes(self) -> list[str]:
        notes: list[str] = []
        add_note(notes, "Left out, as they have no words to translate", self._wordless)
        add_note(notes, "Changed, so their old reference was dropped", self._lost_reference)
        subject = "Kept, though they are not in this folder"
        if self._is_same_folder:
            subject += ", and no longer run or priced"
        add_note(notes, subject, set(self._absent))
        return notes

    def _accept(self, document: Document) -> bool:
        """Say whether a file has something to translate. If not, remember why."""
        if not any(map(has_words, document.blocks)):
            self._wordless.add(document.name)
            return False
        if is_in_another_language(prose_of(document.blocks), self._corpus.config.language_pair):
            self.foreign.add(document.name)
            return False
        return True

    def _follow_moves(self, sources: dict[str, Document]) -> None:
        """Give a file that was only moved its old entry, so that its outputs and votes stay."""
        left_behind = {}  # the entries that their path no longer holds, by their source
        for path, entry in self._by_path.items():
            if path not in sources or sources[path].text != entry.source:
                left_behind[entry.source] = entry
        for path, document in sources.items():
            if path not in self._by_path and document.text in left_behind:
                entry = left_behind.pop(document.text)
                self._by_path[path] = self._by_path.pop(entry.path)
                self._absent.pop(entry.path, None)

    def _new_entry(self, document: Document, reference: str) -> Entry:
        entry = Entry(
            id=self._new_id(document.name),
            type=_RULES.name,
            source=document.text,
            reference=reference,
            path=document.name,
            domain=self._domain or self._guesser.of_document(document.blocks),
        )
        return complete(entry, self._corpus, document.blocks)

    def _new_id(self, path: str) -> str:
        ending = digest(path)
        # A document that was moved keeps the id of its first path.
        while id_from_path(_RULES.name, path, ending) in self._corpus.entries:
            ending = digest(ending)
        return id_from_path(_RULES.name, path, ending)


def id_from_path(entry_type: str, path: str, ending: str) -> str:
    """Return an id with the words of a file's name, and the start of the digest `ending`."""
    words = re.findall(r"[a-z0-9]+", PurePosixPath(path).stem.lower())
    start = "-".join([entry_type, *words])[:_LONGEST_NAME_IN_ID]
    return f"{start}-{ending[:8]}"


def documents_by_path(entries: Iterable[Entry]) -> dict[str, Entry]:
    return {entry.path: entry for entry in entries if entry.path and entry.has_passages}


def add_note(notes: list[str], subject: str, names: set[str]) -> None:
    if names:
        notes.append(f"{subject}: {name_some(sorted(names))}.")
