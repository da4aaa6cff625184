"""Staying under GitHub's limits on creating content: 80 a minute and 500 an hour."""

from collections.abc import Callable
from datetime import datetime

from transjury.github import RateLimitError
from transjury.records.memo import Memo

MINUTE = 60
HOUR = 3_600
DAY = 86_400
WRITES_A_MINUTE = 70
WRITES_AN_HOUR = 450
# How many posts one person without write access can cause.
OUTSIDER_POSTS = {HOUR: 40, DAY: 150}


class WriteLimits:
    """Counts the bot's writes. The counts are kept in the memo, so they hold across passes."""

    def __init__(
        self, memo: Memo, now: Callable[[], datetime], sleep: Callable[[float], None], pause: float
    ) -> None:
        self._memo = memo
        self._now = now
        self._sleep = sleep
        self._pause = pause
        self._last_write = 0.0
        self._forget_old_times()

    def before_write(self) -> None:
        """Wait until a write is allowed, and count it. Raise if the hour's writes are used up."""
        writes = self._memo.writes
        if len(self._recent(writes, HOUR)) >= WRITES_AN_HOUR:
            raise RateLimitError(f"The bot has made {WRITES_AN_HOUR} writes within an hour.")
        earliest = self._last_write + self._pause
        if len(writes) >= WRITES_A_MINUTE:
            earliest = max(earliest, writes[-WRITES_A_MINUTE] + MINUTE + 1)
        wait = earliest - self._timestamp()
        if wait > 0:
            self._sleep(wait)
        self._last_write = self._timestamp()
        writes.append(int(self._last_write))

    def spare_writes(self) -> int:
        """Return how many writes may now go to work that can wait, such as opening pairs.

        A fifth of each hour's writes is kept for replies, reveals and the board.
        """
        used = len(self._recent(self._memo.writes, HOUR))
        return max(WRITES_AN_HOUR - WRITES_AN_HOUR // 5 - used, 0)

    def assume_writes(self, count: int, time: datetime) -> None:
        """Count writes that may have been made at that time."""
        self._memo.writes += [int(time.timestamp())] * count

    def has_allowance(self, user: int, posts: int) -> bool:
        """Return whether this user may cause that many more posts."""
        times = self._memo.posts_for.get(user, [])
        for seconds, limit in OUTSIDER_POSTS.items():
            if len(self._recent(times, seconds)) + posts > limit:
                return False
        return True

    def charge(self, user: int, posts: int) -> None:
        """Count posts against the user who caused them."""
        times = self._memo.posts_for.setdefault(user, [])
        times.extend([int(self._timestamp())] * posts)

    def _forget_old_times(self) -> None:
        memo = self._memo
        memo.writes = self._recent(memo.writes, HOUR)
        for user, times in list(memo.posts_for.items()):
            memo.posts_for[user] = self._recent(times, DAY)
            if not memo.posts_for[user]:
                del memo.posts_for[user]

    def _timestamp(self) -> float:
        return self._now().timestamp()

    def _recent(self, times: list[int], seconds: int) -> list[int]:
        """Return the times within the last `seconds`, and one more second for rounding."""
        start = self._timestamp() - seconds - 1
        return [time for time in times if time >= start]
