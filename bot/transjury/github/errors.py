"""The ways in which a request to GitHub fails, sorted by what the caller should do next."""


class TrackerError(Exception):
    """A request failed. If it was a write, it may still have taken effect."""


class ForbiddenError(TrackerError):
    """GitHub refused and did nothing: a locked issue, a missing permission or a setting."""


class RateLimitError(TrackerError):
    """No more requests for now; a later pass goes on."""
