"""The judge's scores of benchmark outputs, which inform the ratings and count as no vote."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import partial
from queue import SimpleQueue

from transjury.llm.costs import PlannedCall, total_cost
from transjury.llm.executor import Executor, Task
from transjury.llm.judge import ask_judge, rubric_call
from transjury.llm.models import resolve_model
from transjury.records.base import digest
from transjury.records.entries import Entry
from transjury.records.judging import JudgeScore, reference_digest
from transjury.store import Store
from transjury_providers import Call
from transjury_scoring.languages import language
from transjury_scoring.rubric import DEFAULT_RUBRIC, read_marks

Texts = Sequence[tuple[Entry, str]]  # each an entry and one translation of it

_LIKELY_REPLY = "x" * 330  # four scores, and a sentence or two


class OutputJudge:
    """The model that `judge.model` names. It scores each text of an entry once."""

    def __init__(self, store: Store) -> None:
        config = store.config()
        self.model = resolve_model(config.judge.model, config)
        self._store = store
        self._languages = config.language_pair

    def scores(self, entries: Iterable[Entry]) -> list[JudgeScore]:
        """Return this judge's stored scores about these entries, as they now stand."""
        by_id = {entry.id: entry for entry in entries}
        scores = []
        for score in self._store.judge_scores:
            if score.judge != self.model.id or score.entry not in by_id:
                continue
            if score.is_about(by_id[score.entry]) and not self._deserves_another_try(score):
                scores.append(score)
        return scores

    def unscored(self, texts: Texts) -> Texts:
        """Return the different texts that have no stored score."""
        scores = self.scores(entry for entry, _ in texts)
        seen = {(score.entry, score.text_digest) for score in scores}
        unscored = []
        for entry, text in texts:
            key = (entry.id, digest(text))
            if key not in seen:
                seen.add(key)
                unscored.append((entry, text))
        return unscored

    def planned_calls(self, texts: Texts) -> list[PlannedCall]:
        """Return one call for each text, for an estimate."""
        calls = [self._call(entry, text) for entry, text in texts]
        return [PlannedCall(self.model, call, _LIKELY_REPLY) for call in calls]

    def score(self, texts: Texts, executor: Executor, now: datetime) -> None:
        """Pay for the scores that are missing, and store them as they arrive.

        A text whose call fails gets no score, so a later run asks again.
        """
        arrived: SimpleQueue[JudgeScore] = SimpleQueue()

        def score_one(entry: Entry, text: str) -> None:
            arrived.put(self._ask(entry, text, executor, now))

        def write() -> None:
            scores = [arrived.get() for _ in range(arrived.qsize())]
            if scores:
                name = digest(*(score.model_dump_json() for score in scores))
                self._store.judge_scores.add(name, scores)

        tasks = []
        for entry, text in self.unscored(texts):
            key = digest("judge", entry.id, text)
            tasks.append(Task(key, partial(score_one, entry, text), self.model))
        if tasks:
            executor.run(tasks, write)

    def _call(self, entry: Entry, text: str) -> Call:
        """Build the call for one text. The judge is not told which system wrote it."""
        evidence = {
            "sourceLanguage": language(self._languages.source).name,
            "targetLanguage": language(self._languages.target).name,
            "context": {"kind": entry.type, "domain": entry.domain},
            "source": entry.source,
            "reference": entry.reference,
            "alsoAccepted": entry.alternatives,
            "translation": text,
        }
        return rubric_call(evidence, DEFAULT_RUBRIC)

    def _ask(self, entry: Entry, text: str, executor: Executor, now: datetime) -> JudgeScore:
        costs: list[float | None] = []
        opinion = ask_judge(
            executor,
            self.model,
            self._call(entry, text),
            read=lambda reply: read_marks(reply, DEFAULT_RUBRIC),
            on_reply=lambda call, reply: costs.append(reply.cost),
        )
        was_cut_off = opinion.reply.status == "truncated"
        return JudgeScore(
            entry=entry.id,
            source_digest=entry.source_digest,
            reference_digest=reference_digest(entry),
            text_digest=digest(text),
            judge=self.model.id,
            score=float(opinion.value.overall) if opinion.value else None,
            cut_off_at=self.model.max_tokens if was_cut_off else None,
            cost=total_cost(costs),
            at=now,
        )

    def _deserves_another_try(self, score: JudgeScore) -> bool:
        """Whether the reply was unusable, and more room might mend that."""
        if score.score is not None:
            return False
        if score.reference_digest is None:
            return True  # stored before a reply that was cut off got more room
        if score.cut_off_at is None:
            return False
        return self.model.max_tokens is None or self.model.max_tokens > score.cut_off_at
