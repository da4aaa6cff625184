"""What a pass uses outside its own process."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from transjury.git import Repository
from transjury.github import Reader, Writer


@dataclass(frozen=True)
class Services:
    """Git, GitHub, the clock and the log. The command line builds them, and tests replace them."""

    repository: Repository
    reader: Reader
    writer: Writer
    pulls: Writer  # writes pull requests, and may use another token than `writer`
    now: Callable[[], datetime]
    sleep: Callable[[float], None]
    rng: random.Random
    say: Callable[[str], None]  # writes a line to the job's log
    write_pause: float = 0  # seconds between two writes to GitHub
    holder: str = ""  # this workflow run's name on the lease
    finished: Callable[[str], bool] = lambda holder: False  # whether another holder's run is over
    deploy: Literal["never", "on_change", "now"] = "never"  # when to deploy the dashboard
    has_pages: bool = True  # False if the maintainers have turned the dashboard off
