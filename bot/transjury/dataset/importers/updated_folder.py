"""`import outputs` for updates: the changed sections are cut out of whole updated documents."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime

from transjury.dataset.files import Document
from transjury.dataset.importers.updates import cut_like, sections_in
from transjury.records.entries import Entry
from transjury.records.errors import UserError
from transjury.store import Store

_LONG_AGO = datetime.min.replace(tzinfo=UTC)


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


def cut_updates(
    store: Store, updates: list[Entry], translation: Document
) -> list[tuple[Entry, str]]:
    """Return what an updated document has for each of its updates. A lost section is empty."""
    first = updates[0]
    source = Document(first.path, store.updated_document(first.document))
    sections = sections_in(source)
    texts = cut_like(sections, translation, store.config().language_pair)
    found = []
    for entry in updates:
        places = [place for place, section in enumerate(sections) if section.text == entry.source]
        if not places:
            raise UserError(f"{entry.id} was edited after its import; give its output in a table.")
        # Two sections can be the same, word for word.
        own = [place for place in places if entry.origin.endswith(f":{sections[place].line}")]
        found.append((entry, texts[(own or places)[0]]))
    return found
