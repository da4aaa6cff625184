"""Telling what was posted for the bot from what a repository held before the bot came."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from transjury.handlers.turn import Turn
from transjury.parsing.markers import marker_of
from transjury.records.issues import Comment, Issue

# People try a command as soon as they have pushed the workflows, and the first pass can be late.
_TIME_TO_SET_UP = timedelta(days=1)


def is_before_installation(turn: Turn, time: datetime, comments: Iterable[Comment] = ()) -> bool:
    """Return whether `time` is over a day before the bot's first post in this repository.

    That post stays on GitHub, so the answer is the same after the memo is lost.
    `comments` are any that the caller has already fetched.
    """
    if turn.memo.installed is None:
        first_post = _first_post(turn, turn.issues.values())
        if time >= first_post - _TIME_TO_SET_UP:
            return False  # an even earlier post would not change the answer
        others = [*comments, *turn.tracker.own_closed_issues(None)]
        first_post = min(first_post, _first_post(turn, others))
        turn.memo.installed = first_post - _TIME_TO_SET_UP
    return time < turn.memo.installed


def _first_post(turn: Turn, posts: Iterable[Issue | Comment]) -> datetime:
    """Return the time of the bot's earliest post among these, or else the present."""
    times = [post.created for post in posts if marker_of(post)]
    return min(times, default=turn.world.now())
