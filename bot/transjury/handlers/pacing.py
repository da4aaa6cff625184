"""Staying under GitHub's limits on creating content: 80 a minute and 500 an hour."""

from collections.abc import Callable
from datetime import datetime

from transjury.github import RateLimitError
from transjury.records.memo import Memo

MINUTE, HOUR, DAY = 60, 3_600, 86_400
WRITES_A_MINUTE = 70
WRITES_AN_HOUR = 450
# Posts that one person without write access can cause.
OUTSIDER_POSTS = {HOUR: 40, DAY: 150}


class Pacing:
    """The ledgers live in the memo, so the limits hold across passes."""

    def __init__(
        self, memo: Memo, now: Callable[[], datetime], sleep: Callable[[float], None], pause: float
    ) -> None:
        self._memo = memo
        self._now = now
        self._sleep = sleep
        self._pause = pause
        self._last_write = 0.0
        memo.writes = self._within(HOUR, memo.writes)
        recent = {user: self._within(DAY, times) for user, times in memo.posts_for.items()}
        memo.posts_for = {user: times for user, times in recent.items() if times}

    def before_write(self) -> None:
        writes = self._memo.writes
        if len(self._within(HOUR, writes)) >= WRITES_AN_HOUR:
            raise RateLimitError(f"The bot has made {WRITES_AN_HOUR} writes within an hour.")
        earliest = self._last_write + self._pause
        if len(writes) >= WRITES_A_MINUTE:
            earliest = max(earliest, writes[-WRITES_A_MINUTE] + MINUTE + 1)
        if (wait := earliest - self._clock()) > 0:
            self._sleep(wait)
        self._last_write = self._clock()
        writes.append(int(self._last_write))

    def has_allowance(self, user: int, posts: int) -> bool:
        times = self._memo.posts_for.get(user, [])
        return all(
            len(self._within(span, times)) + posts <= most for span, most in OUTSIDER_POSTS.items()
        )

    def charge(self, user: int, posts: int) -> None:
        self._memo.posts_for.setdefault(user, []).extend([int(self._clock())] * posts)

    def _clock(self) -> float:
        return self._now().timestamp()

    def _within(self, seconds: int, times: list[int]) -> list[int]:
        start = self._clock() - seconds - 1
        return [time for time in times if time >= start]
