"""Which outputs a run still lacks, and the calls that would make them."""

from dataclasses import dataclass, field, replace

from transjury.llm.costs import PlannedCall
from transjury.llm.reply_limit import first_limit, larger_limit
from transjury.records.entries import Entry
from transjury.records.outputs import Output, System
from transjury.runs.run import ActiveRun
from transjury.runs.systems import ModelSystem
from transjury_providers import Call


@dataclass(frozen=True)
class MissingCall(PlannedCall):
    """A call to make, and the blank outputs that its reply fills. Equal calls are made once."""

    key: str
    awaited: list[Output]


@dataclass(frozen=True)
class Missing:
    """`free` are outputs that need no call: a floor's, and replies paid for under another name."""

    calls: dict[str, MissingCall] = field(default_factory=dict)
    free: list[Output] = field(default_factory=list)


def find_missing(run: ActiveRun) -> Missing:
    """List what a run lacks, entry by entry, so that one that stops early is still fair to all."""
    missing = Missing()
    for floor in run.floors:
        for entry in run.options.entries:
            if not run.outputs.find(floor.system, entry, 0):
                blank = _blank(run, floor.system, entry)
                missing.free.append(replace(blank, text=floor.translate(entry.source), cost=0))
    for repeat in range(run.options.repeats):
        for entry in run.options.entries:
            for model_system in run.model_systems:
                _add_if_missing(missing, run, model_system, entry, repeat)
    return missing


def _add_if_missing(
    missing: Missing, run: ActiveRun, model_system: ModelSystem, entry: Entry, repeat: int
) -> None:
    system = model_system.system
    earlier = run.outputs.find(system, entry, repeat)
    if earlier and earlier.status != "truncated":
        return
    call = model_system.call(entry)
    keys = model_system.keys(call, repeat)
    if earlier is None:
        earlier = run.outputs.find_by_call(keys)
        if earlier:
            copy = replace(earlier, system=system.id, entry=entry.id, run=run.job.id)
            missing.free.append(replace(copy, source_digest=entry.source_digest))

    model = model_system.model
    limit = call.max_tokens
    if earlier:
        second_limit = _limit_for_second_try(model_system, entry, call, earlier)
        if second_limit is None:
            return
        limit = second_limit
    if not model.max_tokens:
        limit = max(limit, run.outputs.needed_limit(system))

    key = keys[0]
    if key not in missing.calls:
        if limit != call.max_tokens:
            call = replace(call, max_tokens=limit)
        likely_text = entry.reference or entry.source
        missing.calls[key] = MissingCall(model, call, likely_text, key, awaited=[])
    is_default = not model.max_tokens and limit == first_limit(entry.source)
    blank = _blank(run, system, entry, repeat, key, reply_limit=None if is_default else limit)
    missing.calls[key].awaited.append(blank)


def _limit_for_second_try(
    model_system: ModelSystem, entry: Entry, call: Call, earlier: Output
) -> int | None:
    """Return the larger limit that an output deserves if it was cut off, or None if it stands."""
    if earlier.status != "truncated":
        return None
    model = model_system.model
    if earlier.reply_limit:
        tried = earlier.reply_limit
    elif model.max_tokens and earlier.output_tokens:
        tried = earlier.output_tokens  # it names no limit, but it used all that it had
    else:
        tried = first_limit(entry.source)
    return larger_limit(model, tried, call.turns[-1].text, earlier.text)


def _blank(
    run: ActiveRun,
    system: System,
    entry: Entry,
    repeat: int = 0,
    key: str = "",
    reply_limit: int | None = None,
) -> Output:
    return Output(
        system=system.id,
        entry=entry.id,
        source_digest=entry.source_digest,
        text="",
        repeat=repeat,
        call=key,
        run=run.job.id,
        reply_limit=reply_limit,
    )
