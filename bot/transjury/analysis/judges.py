"""The stored scores of each judge: our judge model, and any whose scores were imported."""

from collections import defaultdict

from transjury.analysis.corpus import Corpus
from transjury.analysis.items import texts_by_item
from transjury.analysis.mean import Mean
from transjury.records.entries import Entry
from transjury.records.judging import JudgeScore, TextKey, text_key
from transjury.records.outputs import Output


class Judge:
    """One judge's latest score of each text. Higher is better, and the scale is the judge's own."""

    def __init__(self, corpus: Corpus, name: str, scores: dict[TextKey, JudgeScore]) -> None:
        self.name = name
        self.scores = scores
        self._corpus = corpus

    @property
    def lists_errors(self) -> bool:
        """Whether a score is minus the points of the errors that the judge listed."""
        return any(score.errors is not None for score in self.scores.values())

    def of_text(self, entry: Entry, text: str) -> JudgeScore | None:
        """Return the score of one translation of an entry or a passage."""
        return self.scores.get(text_key(entry, text))

    def of_output(self, entry: Entry, output: Output) -> float | None:
        """Return the score of an output. A document's score is the mean of its passages' scores."""
        if output.status != "ok":
            return None
        scores = []
        for item, text in texts_by_item(self._corpus, entry, output.text):
            stored = self.of_text(item, text)
            if stored:
                scores.append(stored.score)
        return Mean.of(scores).value


def judges_of(corpus: Corpus) -> list[Judge]:
    """Read every judge's scores. The judge that has scored the most texts comes first."""
    by_judge: dict[str, dict[TextKey, JudgeScore]] = defaultdict(dict)
    for score in sorted(corpus.store.judge_scores, key=lambda score: score.at):
        if score.score is not None:
            by_judge[score.judge][score.key] = score
    judges = [Judge(corpus, name, scores) for name, scores in by_judge.items()]
    return sorted(judges, key=lambda judge: (-len(judge.scores), judge.name))
