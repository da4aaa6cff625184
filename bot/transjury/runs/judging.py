"""Having a run's translations scored by the judge, and what that should cost."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from transjury.domain.base import digest
from transjury.domain.entries import Entry
from transjury.domain.judging import JudgeScore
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

    def scores(self) -> list[JudgeScore]:
        return [score for score in self.store.judge_scores if score.judge == self.model.id]

    def unscored(self, texts: Texts) -> Texts:
        scored = {(each.entry, each.source_digest, each.text_digest) for each in self.scores()}
        return [
            (e, text) for e, text in texts if (e.id, e.source_digest, digest(text)) not in scored
        ]
