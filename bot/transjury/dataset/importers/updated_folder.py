"""`import outputs` for updates: the changed sections are cut out of whole updated documents."""

from transjury.dataset.files import Document
from transjury.dataset.importers.updates import cut_like, sections_in
from transjury.records.entries import Entry
from transjury.records.errors import UserError
from transjury.store import Store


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
