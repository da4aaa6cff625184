"""Telling what was posted for the bot from what a repository held before the bot came."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from transjury.handlers.sync_pass import SyncPass
from transjury.parsing.markers import marker_of
from transjury.records.issues import Comment, Issue

# People try a command as soon as they have pushed the workflows, and the first pass can be late.
_TIME_TO_SET_UP = timedelta(days=1)


def is_before_installation(
    sync_pass: SyncPass, time: datetime, comments: Iterable[Comment] = ()
) -> bool:
    """Return whether `time` is over a day before the bot's first post in this repository.

    That post stays on GitHub, so the answer is the same after the memo is lost.
    `comments` are any that the caller has already fetched.
    """
    if sync_pass.memo.installed is None:
        first_post = _first_post(sync_pass, sync_pass.issues.open.values())
        if time >= first_post - _TIME_TO_SET_UP:
            return False  # an even earlier post would not change the answer
        closed = sync_pass.tracker.own_closed_issues(None)
        first_post = min(
            first_post, _first_post(sync_pass, closed), _first_post(sync_pass, comments)
        )
        sync_pass.memo.installed = first_post - _TIME_TO_SET_UP
    return time < sync_pass.memo.installed


def _first_post(sync_pass: SyncPass, posts: Iterable[Issue | Comment]) -> datetime:
    """Return the time of the bot's earliest post among these, or else the present."""
    times = [post.created for post in posts if marker_of(post)]
    return min(times, default=sync_pass.services.now())
