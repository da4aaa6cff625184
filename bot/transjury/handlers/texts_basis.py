"""Telling whether anything but the voting has changed, so that a pass can reuse earlier work."""

from transjury.git import Repository
from transjury.records.base import digest
from transjury.store import Store


def texts_basis(repository: Repository, store: Store) -> str:
    """Return a digest of all committed files, except those that voting and scoring write.

    It covers the entries, the outputs, the config and the pinned version of transjury. It comes
    from git's own hashes, so it is the same in every checkout and no file has to be read.
    """
    left_out = [
        store.pairs.folder,
        store.judgments.folder,
        store.held_votes.folder,
        store.receipts.folder,
        store.decks.folder,
        store.deck_texts.folder,
        store.decisions.folder,
        store.requests.folder,
        store.exercises.folder,
        store.translations.folder,
        store.explanations.folder,
        store.scores.folder,
        store.alignments.folder,
    ]
    return digest(repository.version_without(left_out))
