"""What the entry browser is told about one entry. `assets/entry.js` draws it."""

from collections import defaultdict

from transjury.analysis.items import texts_by_item
from transjury.dashboard.browser_documents import outline
from transjury.dashboard.browser_votes import SideLabels, VoteDescriber
from transjury.dashboard.facts import DistinctText, Facts
from transjury.dashboard.profiles import Profile
from transjury.records.entries import Entry
from transjury.records.outputs import Output
from transjury.reports.figures import judge_score
from transjury_scoring.metrics import METRICS

# The cells of a row in the index. Only an entry that is being judged has an issue.
COLUMNS = (
    "id",
    "type",
    "domain",
    "difficulty",
    "source",
    "reference",
    "texts",
    "votes",
    "tags",
    "issue",
)
SHOWN_METRICS = [metric for metric in METRICS.values() if metric.short_label]

Row = tuple[object, ...]
Details = dict[str, object]


class EntryDescriber:
    """Describes entries, and notes which tags each system earns on them, for the filters."""

    def __init__(self, facts: Facts, systems: list[Profile], votes: VoteDescriber) -> None:
        self._facts = facts
        self._votes = votes
        self._places = {system.id: system.place for system in systems}
        self._positions: dict[int, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))

    def positions_by_tag(self, system: Profile) -> dict[str, list[int]]:
        """Return, for each tag, an entry's position for each output or vote that earned it."""
        return self._positions[system.place]

    def describe(self, entry: Entry, position: int) -> tuple[Row, Details]:
        """Return an entry's row in the index, and its details."""
        facts = self._facts
        texts = facts.texts[entry.id]
        votes = facts.votes.get(entry.id, [])
        translations = facts.translations.get(entry.id, [])

        tags: set[str] = set()
        described_texts = []
        for text in texts:
            described_texts.append(self._describe_text(entry, text))
            text_tags = _tags_of(text)
            tags.update(text_tags)
            if translations:
                text_tags.append("people")
            for output in text.outputs:
                positions = self._positions[self._places[output.system]]
                for tag in text_tags:
                    positions[tag].append(position)
        stale = 0 if texts else facts.corpus.count_stale_outputs(entry)
        if stale:
            tags.add("stale")
        if translations:
            tags.add("people")

        issue = facts.hidden.issue(entry.id) if entry.id in facts.hidden else None
        shown = (
            (outline(facts, entry), "") if entry.has_passages else (entry.source, entry.reference)
        )
        row: Row = (entry.id, entry.type, entry.domain, entry.difficulty, *shown)
        row += (len(texts), len(votes), sorted(tags), issue)
        details: Details = {"texts": described_texts, "stale": stale}
        if entry.has_passages:
            # Its texts and votes are described passage by passage, in another file.
            for described in described_texts:
                del described["text"]
            for vote in votes:
                self._note_vote(self._votes.systems_by_tag(vote), position)
            return row, details | {"has_passages": True}
        return row, details | self._other_details(entry, position)

    def _other_details(self, entry: Entry, position: int) -> Details:
        """Return all but the outputs of an entry that is shown whole."""
        facts = self._facts
        translations = facts.translations.get(entry.id, [])
        details: Details = {
            "origin": entry.origin,
            "model_written": entry.model_written,
            "alternatives": entry.alternatives,
            "context": entry.contexts[0].text if entry.contexts else None,
            "people": [(each.author, each.text, each.saw_others) for each in translations],
            "votes": [],
            "earlier": [],
        }
        if entry.is_update:
            details["update"] = {"source": entry.old_source, "translation": entry.old_translation}
        if entry.id in facts.votes:
            labels = SideLabels(facts, entry)
            votes = [self._votes.describe(vote, labels.of) for vote in facts.votes[entry.id]]
            for vote in votes:
                self._note_vote(vote["systems"], position)
            details["votes"] = votes
            details["earlier"] = labels.earlier_texts
        return details

    def _note_vote(self, systems_by_tag: dict[str, list[int]], position: int) -> None:
        for tag, places in systems_by_tag.items():
            for place in places:
                self._positions[place][tag].append(position)

    def _describe_text(self, entry: Entry, text: DistinctText) -> Details:
        scores = text.scores
        errors = list(text.judge_errors)
        if entry.is_update and text.judge is not None:
            # The judge reads an update change by change.
            for change, written in texts_by_item(self._facts.corpus, entry, text.outputs[0].text):
                errors += self._facts.judge_errors(change, written)
        return {
            "text": text.for_json(),
            "metrics": [getattr(scores, metric.name) for metric in SHOWN_METRICS],
            "judge": None if text.judge is None else judge_score(text.judge),
            "errors": [(each.severity, each.span, each.reason) for each in errors],
            "missed": text.missed_metrics,
            "fault_count": scores.fault_count,
            "findings": [(each.kind, each.line, each.message) for each in scores.findings],
            "warnings": [(each.kind, each.line, each.message) for each in scores.warnings],
            "by": [self._describe_output(output) for output in text.outputs],
        }

    def _describe_output(self, output: Output) -> Row:
        place = self._places[output.system]
        saw_answer = self._facts.cards.shown_answer(output)
        return place, output.repeat, output.status, output.cost, output.latency_ms, saw_answer


def words_to_search(facts: Facts, entry: Entry) -> str:
    """Return the words that a search should find, besides those in the entry's row.

    A search looks for each of its words apart, so every word is given only once.
    """
    texts = list(entry.alternatives)
    if entry.has_passages:
        texts += [entry.source, entry.reference]
    if entry.is_update:
        texts += [entry.old_source, entry.old_translation]
    texts += [text.outputs[0].text for text in facts.texts[entry.id]]
    texts += [translation.text for translation in facts.translations.get(entry.id, ())]
    words = " ".join(texts).split()
    return " ".join(dict.fromkeys(words))


def _tags_of(text: DistinctText) -> list[str]:
    tags = ["output", *text.missed_metrics]
    if text.judge is not None:
        tags.append("judged")
    if text.scores.warnings:
        tags.append("warning")
    if text.scores.faults:
        tags.append("fault")
        tags += [f"fault:{kind}" for kind in text.scores.faults]
    return tags
