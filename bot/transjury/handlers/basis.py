"""Digests of the committed files, by which a pass knows that earlier work still holds.

They come from git's own hashes, so they are the same in every checkout and no file is read.
Each covers every file but those that it names, so also the config and the pinned transjury.
"""

from pathlib import Path

from transjury.git import Repository
from transjury.records.base import digest
from transjury.store import Store


def standings_basis(repository: Repository, store: Store) -> str:
    """Return a digest of all that the ratings, the verdict and the leaderboard can depend on."""
    return digest(repository.version_without(_derived_folders(store)))


def texts_basis(repository: Repository, store: Store) -> str:
    """Return a digest that stays the same while people only vote, translate and ask."""
    left_out = [
        *_derived_folders(store),
        store.judgments.folder,
        store.held_votes.folder,
        store.receipts.folder,
        store.decisions.folder,
        store.requests.folder,
        store.exercises.folder,
        store.translations.folder,
        store.explanations.folder,
    ]
    return digest(repository.version_without(left_out))


def _derived_folders(store: Store) -> list[Path]:
    """Return the folders that the bot fills from the texts and the votes."""
    derived = (store.pairs, store.decks, store.deck_texts, store.scores, store.alignments)
    return [records.folder for records in derived]
