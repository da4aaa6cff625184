"""The report of a cancelled request, which either the sync pass or the worker writes."""

from collections.abc import Sequence

from transjury.records.requests import Cancellation
from transjury.reports import message
from transjury.store import Store


def awaits_batches(store: Store, request: str) -> bool:
    """Say whether a vendor is still working on a batch that this request sent."""
    return any(batch.run == request and batch.awaited for batch in store.batches)


def cancelled_report(store: Store, cancellation: Cancellation, problems: Sequence[str] = ()) -> str:
    """Return the text of the report: why the request stopped, and what it cost."""
    spent = sum(spend.dollars for spend in store.spending if spend.cause == cancellation.request)
    return message(
        "cancelled",
        reason=cancellation.reason,
        problems=problems,
        spent=round(spent, 9),
        awaits_batches=awaits_batches(store, cancellation.request),
    )
