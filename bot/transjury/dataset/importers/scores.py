"""`import scores`: what an outside judge or metric thinks of each system's translations."""

import re
from collections import defaultdict
from datetime import datetime
from pathlib import Path
from statistics import fmean

from transjury.analysis.corpus import Corpus
from transjury.analysis.judges import judges_of
from transjury.analysis.progress import Progress, silent
from transjury.dataset.importers.columns import Columns
from transjury.dataset.importers.numbers import as_signed_amount
from transjury.dataset.importers.rated_texts import ENTRY_HEADINGS, RatedTexts
from transjury.dataset.importers.sheet import Row, Sheet
from transjury.dataset.importers.summary import ImportSummary
from transjury.records.base import digest
from transjury.records.errors import UserError
from transjury.records.judging import JudgeScore, TextKey, text_key

_JUDGE_NAME = re.compile(r"\w[\w.+/:() -]{0,79}")
_SCORES_PER_FILE = 5_000
_HEADINGS = {"entry": ENTRY_HEADINGS, "system": ["system", "model"], "score": ["score"]}
_REQUIRED = [["entry"], ["system"], ["score"]]


def import_scores(
    corpus: Corpus, path: Path, judge: str, now: datetime, *, progress: Progress = silent
) -> ImportSummary:
    """Store all the rows of a sheet as one judge's scores, or none of them.

    A score belongs to a text. A text with several scores gets their mean, and a document's score
    goes to each of its passages. A changed score replaces the one that was imported before.
    """
    judge = judge.strip()
    if not _JUDGE_NAME.fullmatch(judge):
        raise UserError("--judge takes a short name such as comet or gemba-mqm.")
    collector = _ScoreCollector(RatedTexts(corpus))
    sheet = Sheet(path, Columns(_HEADINGS, _REQUIRED))
    sheet.read(collector.add_row, progress)

    new = _changed_scores(corpus, judge, collector.by_text, now)
    for start in range(0, len(new), _SCORES_PER_FILE):
        scores = new[start : start + _SCORES_PER_FILE]
        name = digest(*(score.model_dump_json() for score in scores))
        corpus.store.judge_scores.add(name, scores)

    notes = sheet.notes()
    if collector.blank:
        notes.append(f"Rows with no score, which were left out: {collector.blank:,}.")
    return ImportSummary({"scores": len(new)}, notes)


class _ScoreCollector:
    """Gathers the scores that the rows give to each text."""

    def __init__(self, texts: RatedTexts) -> None:
        self.by_text: dict[TextKey, list[float]] = defaultdict(list)
        self.blank = 0
        self._texts = texts

    def add_row(self, row: Row, line: int) -> None:
        score = as_signed_amount(row, "score")
        if score is None:
            self.blank += 1
            return
        system = self._texts.system_id(row["system"])
        items = self._texts.items(row["entry"])
        # A translation may have joined two passages into one, and then it has no text for either.
        answered = [item for item in items if system in item.texts or system in item.failed]
        for item in answered or items:
            text = self._texts.text(item, row["system"])
            if text is not None:  # a failed answer loses whatever its score is
                self.by_text[text_key(item.entry, text)].append(score)


def _changed_scores(
    corpus: Corpus, name: str, by_text: dict[TextKey, list[float]], now: datetime
) -> list[JudgeScore]:
    """Return a record for each text whose score is not the stored one."""
    stored: dict[TextKey, JudgeScore] = {}
    for judge in judges_of(corpus):
        if judge.name.casefold() == name.casefold():
            name = judge.name
            stored = judge.scores

    changed = []
    for key, given in by_text.items():
        score = fmean(given)
        if key not in stored or stored[key].score != score:
            changed.append(JudgeScore(**key._asdict(), judge=name, score=score, at=now))
    return changed
