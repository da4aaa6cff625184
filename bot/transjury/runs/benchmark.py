"""One run, from its options to its outcome. Running it again does only what is still missing."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial

from transjury.llm.budget import Budget, OverBudgetError
from transjury.llm.models import retirement_notes
from transjury.records.base import Person
from transjury.records.errors import UserError
from transjury.records.glossary import Glossary
from transjury.records.runs import Run
from transjury.reports import dollars, plural
from transjury.runs import plan
from transjury.runs.answers import Answers, answered
from transjury.runs.batches import Batches
from transjury.runs.calling import Executor, Step, Trouble
from transjury.runs.contenders import History, contenders, floors
from transjury.runs.judging import Judge
from transjury.runs.options import Options, no_glossary
from transjury.runs.outcome import Outcome, finished, forecast, unpriced_note, waiting
from transjury.runs.results import Results
from transjury.runs.routing import Routes, no_batches, overflow, route
from transjury.store import Store
from transjury.store.glossary_source import ensure_glossary
from transjury_providers import Call, Client, Connect, Model, ProviderError, Reply, prices
from transjury_providers.errors import NotFoundError

# The part of the money left that direct calls may take, if that spares a second batch.
_SPARE_SHARE = 0.05
_SPARE_STEP = 64  # calls, after which the real cost is looked at


@dataclass(frozen=True)
class Job:
    """What a run needs from its surroundings.

    `before_spending` hears the forecast and may raise to prevent it; `publish` follows each save.
    """

    id: str
    now: datetime
    budget: Budget
    connect: Connect
    judge: Judge | None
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
        config = store.config()
        self._notes = retirement_notes(options.models, job.now.date())
        glossary = self._glossary()
        self._answers = Answers(store)
        awaited = {output.system for batch in store.batches for output in batch.awaited}
        registered = {system.id: system for system in store.systems}
        history = History(registered, self._answers.system_ids() | awaited)
        self._contenders = contenders(options, glossary, config, history, job.now)
        self._floors = floors(options, glossary, config, job.now)
        self._systems = [each.system for each in self._contenders]
        self._systems += [floor.system for floor in self._floors]
        self._judges = [job.judge.model] if job.judge else []
        self._batches = Batches(store, job.budget, self._answers, job.id, job.now)
        self._executor = Executor(
            job.budget, job.connect, job.now.date(), job.out_of_time, job.progress
        )
        self._trouble = self._executor.trouble
        self._notes += [
            f"{prompt.name} puts {{glossary}} after {{text}}, so every call pays for it in full."
            for prompt in options.prompts
            if prompt.repeats_glossary
        ]

    def preview(self) -> Outcome:
        planned = self._plan()
        self._answers.add_free(planned.free)  # in memory only: a preview saves nothing
        estimate = self._estimate(self._route(planned.tasks))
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
        routes = self._route([t for t in planned.tasks if int(t.key, 16) % shards == index])
        worst = (prices.worst_case(task.model, task.call, batch=True) for task in routes.tasks)
        has_no_room = self._holds_money() and sum(worst) > self._job.budget.left
        self._answers.add_free(planned.free if shards == 1 else [])
        # The judge's turn comes when the last batch is in, and until then is no reason to start.
        if has_no_room or (not routes.tasks and self._awaits_a_batch(planned.tasks)):
            self._save()
        else:
            self._send(self._approve(routes), routes)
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

    def _route(self, tasks: list[plan.Task]) -> Routes:
        taken = self._batches.outstanding() | self._trouble.failures.keys()
        routes = route([task for task in tasks if task.key not in taken], self._options.batch)
        self._notes += dict.fromkeys(routes.notes)
        return routes

    def _estimate(self, routes: Routes) -> plan.Estimate:
        judging = []
        if judge := self._job.judge:
            present = self._results().texts()
            judging = judge.likely_calls(present, routes.tasks, self._options.entries)
        return plan.estimate(routes.direct + judging, routes.batched)

    def _forecast(self, estimate: plan.Estimate) -> Outcome:
        size = (len(self._systems), len(self._options.entries), self._options.repeats)
        return forecast(estimate, *size, self._notes)

    def _approve(self, routes: Routes) -> dict[Model, Client]:
        """Everything that can refuse a run, before its first call."""
        estimate = self._estimate(routes)
        if not estimate.calls:
            return {}
        try:
            if self._job.shard[1] == 1:
                self._job.budget.require(estimate.counted)
        except OverBudgetError as error:
            raise UserError(str(error), *unpriced_note(estimate.unpriced)) from None
        models = [task.model for task in routes.tasks] + self._judges
        clients = self._executor.open(models)
        self._job.before_spending(self._forecast(estimate))
        return clients

    def _holds_money(self) -> bool:
        """Whether batches of these systems hold part of the caps, which they will mostly free."""
        ours = {system.id for system in self._systems}
        return self._options.batch and any(
            output.system in ours for batch in self._store.batches for output in batch.awaited
        )

    def _awaits_a_batch(self, tasks: list[plan.Task]) -> bool:
        outstanding = self._batches.outstanding()
        return any(task.key in outstanding for task in tasks)

    def _send(self, clients: dict[Model, Client], routes: Routes) -> None:
        trouble = self._trouble
        self._call(routes.direct)
        batched = self._spill(clients, routes.batched)
        for model, client in clients.items():
            tasks = [task for task in batched if task.model == model]
            try:
                if not trouble.out_of_time:
                    self._batches.submit(client, tasks, self._save)
            except NotFoundError:
                self._notes.append(no_batches(model))
                taken = self._batches.outstanding()
                self._call([task for task in tasks if task.key not in taken])
            except (OverBudgetError, ProviderError) as error:
                if not (isinstance(error, OverBudgetError) and self._holds_money()):
                    trouble.stop(str(error))

    def _call(self, tasks: list[plan.Task]) -> None:
        steps = [Step(task.key, partial(self._ask, task), task.model) for task in tasks]
        self._executor.run(steps, self._write)
        self._job.publish()

    def _ask(self, task: plan.Task) -> None:
        def keep(sent: Call, reply: Reply) -> None:
            awaited = task.awaited
            if sent.max_tokens != task.call.max_tokens:
                awaited = [replace(output, reply_limit=sent.max_tokens) for output in awaited]
            self._answers.add_paid([answered(output, reply) for output in awaited])

        self._executor.ask(task.model, task.call, keep)

    def _spill(self, clients: dict[Model, Client], batched: list[plan.Task]) -> list[plan.Task]:
        """Make directly the few calls that keep the others from being one batch; return those."""
        budget = self._job.budget
        floor = budget.left * (1 - _SPARE_SHARE)
        while extra := overflow(batched, clients, budget.left):
            if budget.left - plan.estimate(extra).counted < floor or self._trouble.stops:
                break
            self._call(extra[:_SPARE_STEP])
            made = {task.key for task in extra[:_SPARE_STEP]}
            batched = [task for task in batched if task.key not in made]
        return batched

    def _save(self) -> None:
        self._job.budget.save(self._write)
        self._job.publish()

    def _write(self) -> None:
        """A system is registered with its first answer, so that a failed run supersedes nothing."""
        self._answers.save()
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

    def _results(self) -> Results:
        return Results(self._store, self._options, self._systems, self._contenders, self._answers)

    def _conclude(self, tasks: list[plan.Task]) -> Outcome:
        job, trouble = self._job, self._trouble
        missing = self._plan().tasks if tasks else []
        in_batches = len(self._batches.outstanding() & {task.key for task in missing})
        untried = sum(task.key not in trouble.failures for task in missing)
        if untried and (in_batches or self._holds_money() or not trouble.stops):
            return waiting(untried, in_batches, trouble, self._notes)
        results = self._results()
        if job.judge and (left := self._judge(job.judge, results)):
            return waiting(left, 0, Trouble(out_of_time=True), self._notes)
        if earlier := self._batches.paid_by_others:
            self._notes.append(f"The batches collected just now cost {dollars(earlier)}.")
        models = [*self._options.models, *self._judges]
        return finished(results, missing, trouble, job.budget.spent, models, self._notes)

    def _judge(self, judge: Judge, results: Results) -> int:
        """Returns how many texts time ran out for."""
        texts = results.texts()
        try:
            if not self._trouble.stops:
                if left := judge.score_new(texts, self._job.publish, self._job.out_of_time):
                    return left
                if failed := len(judge.unscored(texts)):
                    self._notes.append(
                        f"The judge failed {plural(failed, 'call')}; the same command asks again."
                    )
        except (UserError, ProviderError) as error:
            self._trouble.stop(f"The judge stopped. {error}")
        results.add_judge_scores(judge.scores(self._options.entries))
        return 0
