"""The worker carries out accepted commands. It is the only part of the bot that holds model keys.

`queue` chooses the requests, and `steps` takes one of them from its plan to its report.
"""

from transjury.handlers.work.job import WorkerServices
from transjury.handlers.work.queue import work, work_shard

__all__ = ["WorkerServices", "work", "work_shard"]
