"""Which calls a run still has to make, and what they should cost."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from transjury.domain.entries import Entry
from transjury.domain.outputs import Output, System
from transjury.runs.answers import Answers
from transjury.runs.contenders import Contender, Floor
from transjury.runs.options import Options
from transjury_providers import Call, Model, Turn, Usage, prices

_SHORTEST_CACHED_TOKENS = 1_024
_JUDGE_PROMPT, _JUDGE_REPLY = "x" * 2_000, "x" * 600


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
                if answers.find(each.system, entry, repeat):
                    continue
                key = each.key(call := each.call(entry), repeat)
                if earlier := answers.to_call(key):
                    names: Any = {"system": each.system.id, "entry": entry.id, "run": run}
                    free.append(replace(earlier, source_digest=entry.source_digest, **names))
                else:
                    task = tasks.setdefault(key, Task(key, each.model, call, entry.reference))
                    task.awaited.append(blank(each.system, entry, text="", repeat=repeat, call=key))
    return Plan(list(tasks.values()), free)


def judging(model: Model, entries: Iterable[Entry]) -> list[Task]:
    """Stand-ins of the size of the judge's calls, for the estimate."""
    texts = (_JUDGE_PROMPT + entry.source + 2 * entry.reference for entry in entries)
    return [Task("", model, Call((Turn("user", text),)), _JUDGE_REPLY) for text in texts]


def estimate(direct: Sequence[Task], batched: Sequence[Task] = ()) -> Estimate:
    """Replies are taken to be as long as the references. Thinking cannot be foreseen."""
    shared_tokens: dict[str, int] = {}
    written: set[tuple[Model, str]] = set()
    total = 0.0
    for batch, tasks in ((False, direct), (True, batched)):
        for task in tasks:
            model, system = task.model, task.call.system
            if system not in shared_tokens:
                shared_tokens[system] = _tokens(system)
            shared = shared_tokens[system]
            own = sum(_tokens(turn.text) for turn in task.call.turns)
            usage = Usage(shared + own, _tokens(task.expected))
            caches = model.takes_batches and shared >= _SHORTEST_CACHED_TOKENS
            if caches and (model, system) in written:
                usage = replace(usage, cache_read=shared)
            elif caches:
                written.add((model, system))
                usage = replace(usage, cache_write=shared)
            total += prices.counted(model, usage, batch=batch)
    models = dict.fromkeys(task.model for task in (*direct, *batched))
    unpriced = tuple(model.id for model in models if not prices.is_priced(model))
    return Estimate(len(direct) + len(batched), total, unpriced)


def _tokens(text: str) -> int:
    """About 3.5 ASCII characters make a token, and so do 2.7 bytes of anything else."""
    plain = len(text.encode("ascii", errors="ignore"))
    return round(plain / 3.5 + (len(text.encode()) - plain) / 2.7) + 8
