"""Deciding whether the posted glossary review can stand. In a large benchmark it takes seconds."""

from collections.abc import Iterable
from datetime import timedelta

from transjury.handlers.sync_pass import SyncPass
from transjury.parsing.markers import Marker
from transjury.records.base import digest
from transjury.records.entries import duplicate_key
from transjury.records.memo import PostedReview

# Up to this many entries the review is quick, so every change renews it.
MOST_ENTRIES_REVIEWED_ALWAYS = 2_000
# A term that was left out while it was voted on comes back after this time.
_LONGEST_KEPT = timedelta(days=1)


def can_stand(sync_pass: SyncPass) -> bool:
    """Say whether only votes and pairs have changed, and the review gives no open pair away."""
    posted = sync_pass.memo.posted_review
    if posted is None or sync_pass.services.now() - posted.at > _LONGEST_KEPT:
        return False
    if posted.basis != _basis(sync_pass):
        return False
    from transjury_scoring.documents import prose  # slow to import

    for pair in sync_pass.corpus.open_pairs:
        # The review shows a term as it is written, and an example without its markup.
        if _key(pair.source) in posted.sources or _key(prose(pair.source)) in posted.sources:
            return False
    return True


def remember(sync_pass: SyncPass, sources: Iterable[str]) -> None:
    """Note what the review that was just posted is made from, and which sources it may show."""
    posted = None
    if len(sync_pass.corpus.entries) > MOST_ENTRIES_REVIEWED_ALWAYS:
        keys = {_key(source) for source in sources}
        posted = PostedReview(at=sync_pass.services.now(), basis=_basis(sync_pass), sources=keys)
    sync_pass.memo.posted_review = posted


def _basis(sync_pass: SyncPass) -> str:
    """Return a digest of the review's issue, and of all files that it reads except the pairs."""
    store = sync_pass.store
    records = (store.systems, store.runs, store.outputs, store.translations, store.explanations)
    paths = [store.config_path, store.root / "data", *(each.folder for each in records)]
    issue = Marker("review").find(sync_pass.issues.open.values())
    body = issue.body.strip() if issue else ""
    return digest(sync_pass.services.repository.version_of(paths), body)


def _key(source: str) -> str:
    return digest(duplicate_key(source))
