"""The judge's scores of benchmark outputs, which inform the ratings and count as no vote."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial
from queue import SimpleQueue

from transjury.llm.budget import Budget
from transjury.llm.models import resolve_model
from transjury.records.base import digest
from transjury.records.config import Config
from transjury.records.entries import Entry
from transjury.records.errors import UserError
from transjury.records.judging import JudgeScore, reference_digest
from transjury.runs.calling import Executor, Step
from transjury.runs.judging import current_scores
from transjury.store import Store
from transjury.suites.judge import ask_judge, scoring_call
from transjury.suites.results import total
from transjury_providers import Call, Connect, Model
from transjury_scoring.languages import language
from transjury_scoring.rubric import DEFAULT_RUBRIC

Key = tuple[str, str, str]


def judge_outputs(
    store: Store,
    texts: Sequence[tuple[Entry, str]],
    *,
    budget: Budget,
    connect: Connect,
    now: datetime,
) -> list[JudgeScore]:
    """A score for each distinct text, paying only for those that this judge has not seen.

    A text whose call fails has none, so a later run asks again. What was paid for is stored
    even if the budget or the provider ends the work with a `UserError`.
    """
    config = store.config()
    model = resolve_model(config.judge.model, config)
    wanted = {(entry.id, entry.source_digest, digest(text)): (entry, text) for entry, text in texts}
    entries = [entry for entry, _ in texts]
    scores = {_key(score): score for score in current_scores(store, model, entries)}
    if new := [pair for key, pair in wanted.items() if key not in scores]:
        executor = Executor(budget, connect, now.date())
        scores |= {_key(score): score for score in _judge_all(store, new, executor, model, now)}
    return [scores[key] for key in wanted if key in scores]


def judge_call(entry: Entry, text: str, config: Config) -> Call:
    """The judge is not told which system wrote the text."""
    evidence = {
        "sourceLanguage": language(config.language_pair.source).name,
        "targetLanguage": language(config.language_pair.target).name,
        "context": {"kind": entry.type, "domain": entry.domain},
        "source": entry.source,
        "reference": entry.reference,
        "alsoAccepted": entry.alternatives,
        "translation": text,
    }
    return scoring_call(evidence, DEFAULT_RUBRIC)


def _judge_all(
    store: Store, texts: list[tuple[Entry, str]], executor: Executor, model: Model, now: datetime
) -> list[JudgeScore]:
    config = store.config()
    arrived: SimpleQueue[JudgeScore] = SimpleQueue()
    saved: list[JudgeScore] = []

    def judge(entry: Entry, text: str) -> None:
        costs: list[float | None] = []
        call = judge_call(entry, text, config)
        marks = ask_judge(executor, model, call, DEFAULT_RUBRIC, costs).marks
        score = JudgeScore(
            entry=entry.id,
            source_digest=entry.source_digest,
            reference_digest=reference_digest(entry),
            text_digest=digest(text),
            judge=model.id,
            score=float(marks.overall) if marks else None,
            cost=total(costs),
            at=now,
        )
        arrived.put(score)

    def write() -> None:
        scores = [arrived.get() for _ in range(arrived.qsize())]
        if scores:
            store.judge_scores.add(digest(*(score.model_dump_json() for score in scores)), scores)
            saved.extend(scores)

    executor.client(model)
    executor.run(
        [Step(entry.id, partial(judge, entry, text), model) for entry, text in texts], write
    )
    for reason in executor.trouble.stops:
        raise UserError(f"The judge scored {len(saved):,} of {len(texts):,} texts. {reason}")
    return saved


def _key(score: JudgeScore) -> Key:
    return score.entry, score.source_digest, score.text_digest
