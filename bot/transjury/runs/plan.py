"""Which calls a run still has to make, and what they should cost."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from transjury.records.entries import Entry
from transjury.records.outputs import Output, System
from transjury.runs.answers import Answers
from transjury.runs.contenders import Contender, Floor
from transjury.runs.options import Options
from transjury.runs.reply_limit import first_limit, larger_limit
from transjury_providers import Call, Model, Usage, prices

_SHORTEST_CACHED_TOKENS = {"anthropic": 512, "openai": 1_024}


@dataclass
class Task:
    """One call, and every output that its answer fills."""

    key: str
    model: Model
    call: Call
    expected: str
    awaited: list[Output] = field(default_factory=list)


@dataclass
class Plan:
    """`free` are outputs that need no call: floors, and answers given under another name."""

    tasks: list[Task]
    free: list[Output]


@dataclass(frozen=True)
class Estimate:
    """`counted` is what the caps would count, which includes a rate for each unknown price."""

    calls: int
    counted: float
    unpriced: tuple[str, ...]

    @property
    def cost(self) -> float | None:
        return None if self.unpriced else self.counted


def plan(
    options: Options,
    systems: Sequence[Contender],
    floors: Sequence[Floor],
    answers: Answers,
    run: str,
) -> Plan:
    """Entry by entry, so that a run that stops early still compares like with like."""

    def blank(system: System, entry: Entry, **fields: Any) -> Output:
        source = entry.source_digest
        return Output(system=system.id, entry=entry.id, source_digest=source, run=run, **fields)

    tasks: dict[str, Task] = {}
    free = [
        blank(floor.system, entry, text=floor.translate(entry.source), cost=0)
        for floor in floors
        for entry in options.entries
        if not answers.find(floor.system, entry, 0)
    ]
    for repeat in range(options.repeats):
        for entry in options.entries:
            for each in systems:
                stored = answers.find(each.system, entry, repeat)
                if stored and stored.status != "truncated":
                    continue
                call = each.call(entry)
                keys = each.keys(call, repeat)
                earlier = stored or next(filter(None, map(answers.to_call, keys)), None)
                if earlier and not stored:
                    names: Any = {"system": each.system.id, "entry": entry.id, "run": run}
                    free.append(replace(earlier, source_digest=entry.source_digest, **names))
                limit = _limit(each, entry, call, earlier, answers)
                if limit is None:
                    continue
                key, call = keys[0], replace(call, max_tokens=limit)
                noted = (
                    None
                    if limit == first_limit(entry.source) and not each.model.max_tokens
                    else limit
                )
                task = tasks.setdefault(key, Task(key, each.model, call, entry.reference))
                task.awaited.append(
                    blank(each.system, entry, text="", repeat=repeat, call=key, reply_limit=noted)
                )
    return Plan(list(tasks.values()), free)


def _limit(
    contender: Contender, entry: Entry, call: Call, earlier: Output | None, answers: Answers
) -> int | None:
    """Return the reply limit for a call, or None if its `earlier` answer stands."""
    model = contender.model
    least = model.max_tokens or answers.limit_needed(contender.system)
    if earlier is None:
        return max(call.max_tokens, least)
    if earlier.status != "truncated":
        return None
    # An answer that names no limit had the default, or an older `max_tokens` that it used up.
    tried = earlier.reply_limit or earlier.output_tokens or first_limit(entry.source)
    if not earlier.reply_limit and not model.max_tokens:
        tried = max(tried, call.max_tokens)
    larger = larger_limit(model, tried, call.turns[-1].text, earlier.text)
    return None if larger is None else max(larger, least)


def estimate(direct: Sequence[Task], batched: Sequence[Task] = ()) -> Estimate:
    written: set[tuple[Model, str]] = set()
    total = 0.0
    for batch, tasks in ((False, direct), (True, batched)):
        for task in tasks:
            prompt = (task.model, task.call.system)
            usage = likely_usage(task, "read" if prompt in written else "write")
            written.add(prompt)
            total += prices.counted(task.model, usage, batch=batch)
    models = dict.fromkeys(task.model for task in (*direct, *batched))
    unpriced = tuple(model.id for model in models if not prices.is_priced(model))
    return Estimate(len(direct) + len(batched), total, unpriced)


def likely_usage(task: Task, cache: Literal["read", "write"]) -> Usage:
    """Replies are taken to be as long as the references. Thinking cannot be foreseen."""
    model, call = task.model, task.call
    shared = prices.tokens(call.system)
    own = sum(prices.tokens(turn.text) for turn in call.turns)
    own += prices.tokens(str(call.schema)) if call.schema else 0
    usage = Usage(shared + own, prices.tokens(task.expected))
    if not model.takes_batches or shared < _SHORTEST_CACHED_TOKENS[model.provider]:
        return usage
    if cache == "read":
        return replace(usage, cache_read=shared)
    hour = shared if call.cache_for_an_hour and model.provider == "anthropic" else 0
    return replace(usage, cache_write=shared, cache_write_for_an_hour=hour)
