"""Why a call has no answer. A message is plain text, and never holds a key."""


class ProviderError(Exception):
    """This call failed, and others may still succeed.

    `maybe_billed` says whether the vendor may charge for the attempt all the same.
    """

    maybe_billed = False


class FatalError(ProviderError):
    """No call to this model can succeed: a bad key, an unknown model, no credit."""


class NotFoundError(FatalError):
    """The server has no such model, batch or endpoint."""


class ForbiddenError(FatalError):
    """The key is valid, but may not do this."""


class MissingExtraError(FatalError):
    """The protocol needs a package that is not installed."""


class RejectedError(ProviderError):
    """The server finds fault with this request, and did nothing with it."""


class LostReplyError(ProviderError):
    """The server took the call and may bill it, but no usable reply came. Never sent again."""

    maybe_billed = True


class BatchFailedError(ProviderError):
    """The vendor took a batch, and then made none of its calls."""


class TransientError(ProviderError):
    """The same call may succeed in a moment."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class BrokenReplyError(TransientError):
    """The server took the call, and then it or the connection failed. Worth sending again."""

    maybe_billed = True


class RateLimitError(TransientError):
    """The server wants fewer calls, and did nothing with this one."""


class StoppedError(ProviderError):
    """The call was not sent, because the run is ending."""
