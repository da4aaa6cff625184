"""The judges' scores of the texts, ready to be looked up."""

from collections import Counter

from transjury.analysis.corpus import Corpus
from transjury.analysis.items import find_entry
from transjury.records.base import digest

Version = tuple[str, str]  # An item's id, and the digest of its source at some time.
# Each judge makes the ratings slower, so only those with the most scores are heard.
MOST_JUDGES = 5


class JudgeScores:
    """Each judge's latest score of each text. Judges have their own scales; higher is better."""

    def __init__(self, corpus: Corpus) -> None:
        self._scores: dict[Version, dict[str, dict[str, float]]] = {}
        counts: Counter[str] = Counter()
        for record in sorted(corpus.store.judge_scores, key=lambda record: record.at):
            if record.score is None:
                continue
            entry = corpus.entries.get(record.entry)
            if entry is None and record.reference_digest:
                entry = find_entry(corpus, record.entry)
            is_current = entry and entry.source_digest == record.source_digest
            if entry and is_current and not record.is_about(entry):
                continue  # The judge saw a reference that has been corrected since.
            by_judge = self._scores.setdefault((record.entry, record.source_digest), {})
            by_judge.setdefault(record.judge, {})[record.text_digest] = record.score
            counts[record.judge] += 1
        self.judges = sorted(counts, key=lambda judge: (-counts[judge], judge))[:MOST_JUDGES]

    def of_each_judge(self, version: Version, spellings: set[str]) -> list[float | None]:
        """Return each of `judges`' score of one text, which may be stored in several spellings."""
        by_judge = self._scores.get(version)
        if not by_judge:
            return [None] * len(self.judges)
        keys = sorted(map(digest, spellings))
        found = []
        for judge in self.judges:
            scores = by_judge.get(judge, {})
            found.append(next((scores[key] for key in keys if key in scores), None))
        return found

    def of_main_judge(self, version: Version, text: str) -> float | None:
        """Return a text's score from the judge that scored the most texts of its item."""
        by_judge = self._scores.get(version)
        if not by_judge:
            return None
        return max(by_judge.values(), key=len).get(digest(text))
