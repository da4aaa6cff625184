"""The judge's scores of benchmark outputs, which inform the ratings and count as no vote."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from datetime import datetime

from transjury.domain.base import digest
from transjury.domain.config import Config
from transjury.domain.entries import Entry
from transjury.domain.errors import UserError
from transjury.domain.judging import JudgeScore
from transjury.runs.budget import Budget, OverBudgetError
from transjury.runs.models import open_client, resolve_model
from transjury.store import Store
from transjury.suites.judge import ask_judge, scoring_call
from transjury.suites.results import total
from transjury_providers import Call, Client, Connect, FatalError, ProviderError
from transjury_scoring.languages import language
from transjury_scoring.rubric import DEFAULT_RUBRIC

_SCORES_A_FILE = 100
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
    scores = {_key(score): score for score in store.judge_scores if score.judge == model.id}
    if new := [pair for key, pair in wanted.items() if key not in scores]:
        client = open_client(model, connect, now.date())
        scores |= {_key(score): score for score in _judge_all(store, new, budget, client, now)}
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
    store: Store, texts: list[tuple[Entry, str]], budget: Budget, client: Client, now: datetime
) -> list[JudgeScore]:
    config = store.config()
    endings: list[str] = []

    def judge(entry: Entry, text: str) -> JudgeScore | None:
        costs: list[float | None] = []
        try:
            call = judge_call(entry, text, config)
            marks = ask_judge(budget, client, call, DEFAULT_RUBRIC, costs).marks
        except (OverBudgetError, FatalError) as error:
            endings.append(str(error))
            return None
        except ProviderError:
            return None
        return JudgeScore(
            entry=entry.id,
            source_digest=entry.source_digest,
            text_digest=digest(text),
            judge=client.model.id,
            score=float(marks.overall) if marks else None,
            cost=total(costs),
            at=now,
        )

    scores: list[JudgeScore] = []
    with ThreadPoolExecutor(client.concurrency) as pool:
        futures = [pool.submit(judge, entry, text) for entry, text in texts]
        try:
            for future in as_completed(futures):
                if score := future.result():
                    scores.append(score)
                    if len(scores) % _SCORES_A_FILE == 0:
                        _save(store, budget, scores[-_SCORES_A_FILE:])
        finally:  # on an interrupt too, calls in flight are waited for and kept
            client.stop("The run is ending.")
            pool.shutdown(cancel_futures=True)
            saved = set(scores[: len(scores) - len(scores) % _SCORES_A_FILE])
            ended = (f.result() for f in futures if not f.cancelled() and not f.exception())
            _save(store, budget, [score for score in ended if score and score not in saved])
    if endings:
        raise UserError(f"The judge scored {len(scores):,} of {len(texts):,} texts. {endings[0]}")
    return scores


def _save(store: Store, budget: Budget, scores: list[JudgeScore]) -> None:
    if scores:
        name = digest(*(part for score in scores for part in (score.judge, *_key(score))))
        store.judge_scores.add(name, scores)
    budget.save()


def _key(score: JudgeScore) -> Key:
    return score.entry, score.source_digest, score.text_digest
