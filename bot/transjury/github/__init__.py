"""The issue tracker: what the bot needs from it, and the trackers that provide that.

`tracker.GitHubTracker` talks to GitHub. It is not exported here, because PyGithub is slow to
import. `local.LocalTracker` keeps everything in memory.
"""

from transjury.github.errors import ForbiddenError, RateLimitError, TrackerError
from transjury.github.protocol import Reader, Tracker, Writer

__all__ = ["ForbiddenError", "RateLimitError", "Reader", "Tracker", "TrackerError", "Writer"]
