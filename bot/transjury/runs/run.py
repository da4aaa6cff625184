"""What every step of a run works on, and how a run is written to the store."""

from dataclasses import dataclass
from datetime import datetime

from transjury.llm.executor import Executor
from transjury.llm.models import retirement_notes
from transjury.llm.output_judge import OutputJudge
from transjury.records.base import Person
from transjury.records.errors import UserError
from transjury.records.glossary import Glossary
from transjury.records.outputs import System
from transjury.records.runs import Run
from transjury.reports import phrase
from transjury.runs.floors import Floor, make_floor
from transjury.runs.options import Options, no_glossary
from transjury.runs.outputs import Outputs
from transjury.runs.systems import KnownSystems, ModelSystem, model_systems
from transjury.runs.terms import Terms
from transjury.store import Store
from transjury.store.glossary_source import ensure_glossary


@dataclass(frozen=True)
class Job:
    """Who runs, and when. `shard` is this job's index among parallel jobs, and their number."""

    id: str
    now: datetime
    author: Person | None = None
    shard: tuple[int, int] = (0, 1)

    @property
    def is_shard(self) -> bool:
        return self.shard[1] > 1

    def makes_call(self, key: str) -> bool:
        """Say whether this job is the one to make the call with this key."""
        index, count = self.shard
        return int(key, 16) % count == index


@dataclass(frozen=True)
class ActiveRun:
    """A run's inputs, its systems and their outputs. Steps add `notes` for the report."""

    store: Store
    options: Options
    job: Job
    executor: Executor
    model_systems: list[ModelSystem]
    floors: list[Floor]
    outputs: Outputs
    judge: OutputJudge | None
    notes: list[str]

    @property
    def systems(self) -> list[System]:
        return [each.system for each in self.model_systems] + [each.system for each in self.floors]


def open_run(store: Store, options: Options, job: Job, executor: Executor) -> ActiveRun:
    """Work out a run's systems, and read the outputs that exist. Calls no model."""
    config = store.config()
    notes = retirement_notes(options.models, job.now.date())
    terms = Terms(_load_glossary(store, options, notes), config.language_pair)
    for prompt in options.prompts:
        if prompt.repeats_glossary:
            notes.append(phrase("run.glossary_not_cached", prompt=prompt.name))

    outputs = Outputs(store)
    used_ids = outputs.system_ids()
    for batch in store.batches:
        used_ids.update(output.system for output in batch.awaited)
    known = KnownSystems({system.id: system for system in store.systems}, used_ids)
    return ActiveRun(
        store=store,
        options=options,
        job=job,
        executor=executor,
        model_systems=model_systems(options, terms, config, known, job.now),
        floors=[make_floor(name, terms, job.now) for name in options.floors],
        outputs=outputs,
        judge=OutputJudge(store) if options.judge else None,
        notes=notes,
    )


def save_run(run: ActiveRun) -> None:
    """Write the run so far and what it spent, and publish both."""
    run.executor.budget.save(lambda: write_run(run))


def write_run(run: ActiveRun) -> None:
    """Write the new outputs, their systems and the run's own record."""
    run.outputs.save()
    # A system is registered with its first output, so that a failed run supersedes nothing.
    with_outputs = run.outputs.system_ids()
    begun = [system for system in run.systems if system.id in with_outputs]
    if not begun:
        return
    if not run.options.trial:
        for system in begun:
            run.store.systems.add(system.id, [system])
    record = Run(
        id=run.job.id,
        words=run.options.words,
        systems=tuple(system.id for system in run.systems),
        started=run.job.now,
        author=run.job.author,
        trial=run.options.trial,
    )
    run.store.runs.add(record.id, [record])


def _load_glossary(store: Store, options: Options, notes: list[str]) -> Glossary:
    """Return the glossary, fetched if need be. A run that can do without it only gets a note."""
    needed_by = options.needs_glossary
    try:
        glossary = ensure_glossary(store)
    except UserError as error:
        if needed_by:
            raise
        notes.append(phrase("run.glossary_not_fetched", reason=str(error)))
        return store.glossary()
    if needed_by and not (options.changes.glossary or glossary).terms:
        raise no_glossary(needed_by)
    return glossary
