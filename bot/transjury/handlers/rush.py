"""A rush is many people sending ballots at once, as a class does.

Each ballot wakes a pass, and its reply says where the question stands. So the board, the status
comment and the dashboard can wait for a few minutes, which saves up to three writes a ballot.
"""

from datetime import timedelta

from transjury.handlers.sync_pass import SyncPass

_PEOPLE = 5
_WITHIN = timedelta(minutes=15)
_TIME_BETWEEN_UPDATES = timedelta(minutes=10)


def can_updates_wait(sync_pass: SyncPass) -> bool:
    """Say whether this pass is in a rush, and has no news but the ballots that it counted."""
    now = sync_pass.services.now()
    last_update = sync_pass.memo.settled_at
    if sync_pass.head != sync_pass.ballots_only_head or sync_pass.services.deploy == "now":
        return False
    if last_update is None or now - last_update >= _TIME_BETWEEN_UPDATES:
        return False
    people = {one.voter.key for one in sync_pass.store.receipts if now - one.at < _WITHIN}
    return len(people) >= _PEOPLE
