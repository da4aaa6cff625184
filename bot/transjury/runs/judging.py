"""Having a run's translations scored by the judge, and what that should cost."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from transjury.records.base import digest
from transjury.records.entries import Entry
from transjury.records.judging import JudgeScore
from transjury.runs import calling
from transjury.runs.plan import Task
from transjury.store import Store
from transjury_providers import Call, Model

Texts = Sequence[tuple[Entry, str]]
_LIKELY_REPLY = "x" * 330  # four scores, and a sentence or two


@dataclass(frozen=True)
class Judge:
    """`score` pays for the scores of some texts, and stores them."""

    store: Store
    model: Model
    call: Callable[[Entry, str], Call]
    score: Callable[[Texts], object]

    def likely_calls(
        self, present: Texts, coming: Iterable[Task], entries: Iterable[Entry]
    ) -> list[Task]:
        """For the estimate, in which a reference stands in for each text still to come."""
        by_id = {entry.id: entry for entry in entries}
        awaited = (by_id[task.awaited[0].entry] for task in coming if task.awaited[0].repeat == 0)
        texts = [*self.unscored(present), *((entry, entry.reference) for entry in awaited)]
        return [Task("", self.model, self.call(*text), _LIKELY_REPLY) for text in texts]

    def score_new(
        self, texts: Texts, publish: Callable[[], object], out_of_time: Callable[[], bool]
    ) -> int:
        """Publishes each chunk of scores. Returns how many texts time ran out for."""
        new = self.unscored(texts)
        for start in range(0, len(new), calling.CHUNK):
            if out_of_time():
                return len(new) - start
            self.score(new[start : start + calling.CHUNK])
            publish()
        return 0

    def scores(self, entries: Iterable[Entry]) -> list[JudgeScore]:
        return current_scores(self.store, self.model, entries)

    def unscored(self, texts: Texts) -> Texts:
        scores = self.scores(entry for entry, _ in texts)
        scored = {(score.entry, score.text_digest) for score in scores}
        return [(entry, text) for entry, text in texts if (entry.id, digest(text)) not in scored]


def current_scores(store: Store, judge: Model, entries: Iterable[Entry]) -> list[JudgeScore]:
    """Return the scores that this judge gave to texts of these entries, as they are now."""
    by_id = {entry.id: entry for entry in entries}
    scores = []
    for score in store.judge_scores:
        # Such a reply may only have been cut off, in a version that did not ask again.
        deserves_a_second_try = score.score is None and score.reference_digest is None
        if score.judge != judge.id or score.entry not in by_id or deserves_a_second_try:
            continue
        if score.is_about(by_id[score.entry]):
            scores.append(score)
    return scores
