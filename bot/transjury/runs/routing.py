"""Which calls of a run go in a batch, and which are made directly."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from transjury.runs.options import Batching
from transjury.runs.plan import Task, estimate, likely_usage
from transjury_providers import Client, Model, prices


@dataclass
class Routes:
    """`notes` say why calls that were meant for a batch are not in one."""

    direct: list[Task] = field(default_factory=list)
    batched: list[Task] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def tasks(self) -> list[Task]:
        return self.direct + self.batched


def route(tasks: Sequence[Task], batching: Batching) -> Routes:
    if not batching:
        return Routes(list(tasks))
    by_prompt: dict[tuple[Model, str], list[Task]] = defaultdict(list)
    for task in tasks:
        by_prompt[task.model, task.call.system].append(task)
    routes = Routes()
    batched: dict[str, Task] = {}
    for (model, _), group in by_prompt.items():
        if not model.takes_batches:
            routes.notes.append(no_batches(model))
        elif batching == "always" and group[0].call.cacheable:
            # One direct call writes the cache, for long enough to serve the batch.
            first, *rest = (replace(t, call=replace(t.call, cache_for_an_hour=True)) for t in group)
            routes.direct.append(first)
            batched |= {task.key: task for task in rest}
        elif _dearer_on_a_miss(group):
            routes.notes.append(
                f"{model.id} is called directly with the long prompt: a batch may miss the prompt "
                "cache, and would then cost more. batch=always takes that risk."
            )
        else:
            batched |= {task.key: task for task in group}
    routed = batched.keys() | {task.key for task in routes.direct}
    routes.direct += [task for task in tasks if task.key not in routed]
    routes.batched = [batched[task.key] for task in tasks if task.key in batched]
    return routes


def overflow(tasks: Sequence[Task], clients: Mapping[Model, Client], dollars: float) -> list[Task]:
    """The cheapest calls, without which the rest fit `dollars` as a batch at its worst."""
    held = {task.key: clients[task.model].worst_case(task.call, batch=True) for task in tasks}
    excess = sum(held.values()) - dollars
    left_out = []
    for task in sorted(tasks, key=_direct_cost):
        if excess <= 0:
            break
        left_out.append(task)
        excess -= held[task.key] - _direct_cost(task)
    return left_out


def no_batches(model: Model) -> str:
    return f"{model.id} has no batch API here, so it is called directly, at the full price."


def _dearer_on_a_miss(group: Sequence[Task]) -> bool:
    """Half price is no saving on a prompt that direct calls read from the cache for a twentieth."""
    model = group[0].model
    if not likely_usage(group[0], "read").cache_read:
        return False
    missed = sum(prices.counted(model, likely_usage(task, "write"), batch=True) for task in group)
    return not prices.is_priced(model) or missed > estimate(group).counted


def _direct_cost(task: Task) -> float:
    return prices.counted(task.model, likely_usage(task, "read"))
