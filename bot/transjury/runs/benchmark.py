"""One run, from its options to its outcome. Running it again does only what is still missing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime

from transjury.domain.base import Person
from transjury.domain.entries import Entry
from transjury.domain.errors import UserError
from transjury.domain.glossary import Glossary
from transjury.domain.judging import JudgeScore
from transjury.domain.runs import Run
from transjury.importers.glossary import ensure_glossary
from transjury.render import dollars
from transjury.runs import plan
from transjury.runs.answers import Answers
from transjury.runs.batches import Batches, for_a_batch
from transjury.runs.budget import Budget, OverBudgetError
from transjury.runs.calling import Caller, Trouble
from transjury.runs.contenders import contenders, floors
from transjury.runs.models import open_clients, resolve_model, retirement_notes
from transjury.runs.options import Options, no_glossary
from transjury.runs.outcome import Outcome, finished, forecast, unpriced_note, waiting
from transjury.runs.results import Results
from transjury.store import Store
from transjury_providers import Client, Connect, Model, ProviderError, prices

_CACHE_IN_BATCHES = (
    "A batch can miss the prompt cache, and then a whole {glossary} costs more than it would in "
    "direct calls. A prompt with {glossary_matches} runs no such risk."
)
Judge = Callable[[Sequence[tuple[Entry, str]]], Sequence[JudgeScore]]


@dataclass(frozen=True)
class Job:
    """What a run needs from its surroundings.

    `before_spending` hears the forecast and may raise to prevent it; `publish` follows each save.
    """

    id: str
    now: datetime
    budget: Budget
    connect: Connect
    judge: Judge
    author: Person | None = None
    before_spending: Callable[[Outcome], None] = lambda forecast: None
    publish: Callable[[], object] = lambda: None
    progress: Callable[[int, int], None] = lambda done, total: None
    out_of_time: Callable[[], bool] = lambda: False
    shard: tuple[int, int] = (0, 1)


def run_benchmark(store: Store, options: Options, job: Job) -> Outcome:
    """Raises `UserError` only before anything is spent; later trouble is part of the outcome."""
    benchmark = _Benchmark(store, options, job)
    return benchmark.preview() if options.dry_run else benchmark.run()


class _Benchmark:
    def __init__(self, store: Store, options: Options, job: Job) -> None:
        self._store, self._options, self._job = store, options, job
        self._config = config = store.config()
        self._notes = retirement_notes(options.models, job.now.date())
        glossary = self._glossary()
        self._contenders = contenders(options, glossary, config, job.now)
        self._floors = floors(options, glossary, config, job.now)
        self._systems = [each.system for each in self._contenders]
        self._systems += [floor.system for floor in self._floors]
        self._judge = resolve_model(config.judge.model, config) if options.judge else None
        self._answers = Answers(store)
        self._batches = Batches(store, job.budget, self._answers, job.id, job.now)
        self._trouble = Trouble()
        self._notes += [
            f"{prompt.name} puts {{glossary}} after {{text}}, so every call pays for it in full."
            for prompt in options.prompts
            if prompt.repeats_glossary
        ]
        self._notes += [
            f"{model.id} has no batch API here, so it is called directly, at the full price."
            for model in options.models
            if options.batch and not model.takes_batches
        ]
        if options.batch and any("glossary" in each.placeholders for each in options.prompts):
            self._notes.append(_CACHE_IN_BATCHES)

    def preview(self) -> Outcome:
        estimate = self._estimate(*self._to_send(self._plan().tasks))
        outcome = self._forecast(estimate)
        try:
            self._job.budget.require(estimate.counted)
        except OverBudgetError as error:
            outcome.notes.append(f"It would be refused. {error}")
        outcome.sentences.append("This was a dry run: nothing was sent.")
        return outcome

    def run(self) -> Outcome:
        index, shards = self._job.shard
        planned = self._plan()
        if shards == 1:
            planned = self._collect(planned)
        tasks = [task for task in planned.tasks if int(task.key, 16) % shards == index]
        direct, batched = self._to_send(tasks)
        worst = (prices.worst_case(task.model, task.call, batch=True) for task in direct + batched)
        if self._holds_money() and sum(worst) > self._job.budget.left:
            direct, batched = [], []
        clients = self._approve(direct, batched)
        self._answers.add_free(planned.free if shards == 1 else [])
        self._send(clients, direct, batched)
        if shards > 1:
            return Outcome("waiting", problems=self._trouble.stops)
        return self._conclude(planned.tasks)

    def _glossary(self) -> Glossary:
        needed_by = self._options.needs_glossary
        try:
            glossary = ensure_glossary(self._store)
        except UserError as error:
            if needed_by:
                raise
            self._notes.append(f"The glossary could not be fetched. {error}")
            return self._store.glossary()
        proposed = self._options.proposal.glossary
        if needed_by and not (proposed or glossary).terms:
            raise no_glossary(needed_by)
        return glossary

    def _plan(self) -> plan.Plan:
        return plan.plan(self._options, self._contenders, self._floors, self._answers, self._job.id)

    def _collect(self, planned: plan.Plan) -> plan.Plan:
        if not self._store.batches.names():
            return planned
        needed = {task.key for task in planned.tasks}
        failures, obstacles = self._batches.collect(self._job.connect, needed)
        self._trouble.failures |= failures
        self._save()
        if obstacles:
            raise UserError(*dict.fromkeys(obstacles))
        return self._plan()

    def _to_send(self, tasks: list[plan.Task]) -> tuple[list[plan.Task], list[plan.Task]]:
        taken = self._batches.outstanding() | self._trouble.failures.keys()
        tasks = [task for task in tasks if task.key not in taken]
        if not self._options.batch:
            return tasks, []
        warming, batched = for_a_batch([task for task in tasks if task.model.takes_batches])
        return warming + [task for task in tasks if not task.model.takes_batches], batched

    def _estimate(self, direct: list[plan.Task], batched: list[plan.Task]) -> plan.Estimate:
        judging = []
        if self._judge:
            judged = {(score.entry, score.text_digest) for score in self._store.judge_scores}
            unjudged = self._results().unjudged(judged, coming=[*direct, *batched])
            judging = plan.judging(self._judge, unjudged)
        return plan.estimate(direct + judging, batched)

    def _forecast(self, estimate: plan.Estimate) -> Outcome:
        size = (len(self._systems), len(self._options.entries), self._options.repeats)
        return forecast(estimate, *size, self._notes)

    def _approve(self, direct: list[plan.Task], batched: list[plan.Task]) -> dict[Model, Client]:
        """Everything that can refuse a run, before its first call."""
        estimate = self._estimate(direct, batched)
        if not estimate.calls:
            return {}
        try:
            if self._job.shard[1] == 1:
                self._job.budget.require(estimate.counted)
        except OverBudgetError as error:
            raise UserError(str(error), *unpriced_note(estimate.unpriced)) from None
        models = [task.model for task in (*direct, *batched)] + [self._judge] * bool(self._judge)
        clients = open_clients(filter(None, models), self._job.connect, self._job.now.date())
        self._job.before_spending(self._forecast(estimate))
        return clients

    def _holds_money(self) -> bool:
        """Whether batches of these systems hold part of the caps, which they will mostly free."""
        ours = {system.id for system in self._systems}
        return self._options.batch and any(
            output.system in ours for batch in self._store.batches for output in batch.awaited
        )

    def _send(
        self, clients: dict[Model, Client], direct: list[plan.Task], batched: list[plan.Task]
    ) -> None:
        job, trouble = self._job, self._trouble
        hooks = (self._save, job.progress, job.out_of_time)
        Caller(clients, job.budget, self._answers, trouble, *hooks).call(direct)
        for model, client in clients.items():
            tasks = [task for task in batched if task.model == model]
            try:
                if not (trouble.stops or trouble.out_of_time):
                    self._batches.submit(client, tasks, self._save)
            except (OverBudgetError, ProviderError) as error:
                if not (isinstance(error, OverBudgetError) and self._holds_money()):
                    trouble.stop(str(error))

    def _save(self) -> None:
        """A system is registered with its first answer, so that a failed run supersedes nothing."""
        self._answers.save()
        self._job.budget.save()
        options, job = self._options, self._job
        begun = [system for system in self._systems if self._answers.has_any(system)]
        for system in [] if options.trial else begun:
            self._store.systems.add(system.id, [system])
        if begun:
            run = Run(
                id=job.id,
                words=options.words,
                systems=tuple(system.id for system in self._systems),
                started=job.now,
                author=job.author,
                trial=options.trial,
            )
            self._store.runs.add(run.id, [run])
        job.publish()

    def _results(self) -> Results:
        return Results(self._store, self._options, self._systems, self._contenders, self._answers)

    def _conclude(self, tasks: list[plan.Task]) -> Outcome:
        trouble = self._trouble
        missing = [task for task in tasks if not self._answers.to_call(task.key)]
        in_batches = len(self._batches.outstanding() & {task.key for task in missing})
        untried = sum(task.key not in trouble.failures for task in missing)
        if untried and (in_batches or self._holds_money() or not trouble.stops):
            return waiting(untried, in_batches, trouble, self._notes)
        results = self._results()
        if self._judge and not trouble.stops:
            try:
                results.add_judge_scores(self._job.judge(results.texts()))
            except (UserError, ProviderError) as error:
                trouble.stop(f"The judge stopped. {error}")
        if earlier := self._batches.paid_by_others:
            self._notes.append(f"The batches collected just now cost {dollars(earlier)}.")
        models = [*self._options.models, *filter(None, [self._judge])]
        return finished(results, missing, trouble, self._job.budget.spent, models, self._notes)
