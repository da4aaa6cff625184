"""What the entry browser is told about a document's passages. `assets/document.js` draws them."""

from collections import defaultdict
from functools import partial

from transjury.analysis.items import passages_of, texts_of_passages
from transjury.dashboard.browser_votes import VoteDescriber
from transjury.dashboard.facts import Facts
from transjury.records.entries import Entry
from transjury.records.judgments import Judgment, Side
from transjury_scoring.text import composed


def outline(facts: Facts, document: Entry) -> str:
    """Return a document's path and headings, which stand for it in the index."""
    headings = []
    for passage in passages_of(facts.corpus, document):
        first_line = passage.source.partition("\n")[0]
        if first_line.startswith("#"):
            headings.append(first_line.strip("# "))
    return " · ".join([document.path or document.id, *headings])


def describe_passages(
    facts: Facts, document: Entry, describer: VoteDescriber
) -> list[dict[str, object]]:
    """Describe each passage: its source, its part of each distinct output, and the votes on it."""
    corpus = facts.corpus
    outputs = [text.outputs[0].text for text in facts.texts[document.id]]
    by_output = [texts_of_passages(corpus, document, output) for output in outputs]
    votes: dict[str, list[Judgment]] = defaultdict(list)
    for vote in facts.votes.get(document.id, ()):
        votes[vote.entry].append(vote)
    suggestions: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for translation in facts.translations.get(document.id, ()):
        suggestions[translation.entry].append((translation.author, translation.text))

    described: list[dict[str, object]] = []
    for number, passage in enumerate(passages_of(corpus, document)):
        texts = [of_one_output[number] for of_one_output in by_output]
        label = partial(_label, texts=texts)
        fields: dict[str, object] = {
            "origin": passage.origin,
            "source": passage.source,
            "reference": passage.reference,
            "texts": texts,
            "findings": [_findings(facts, passage, text) for text in texts],
            "errors": [_judge_errors(facts, passage, text) for text in texts],
            "votes": [describer.describe(vote, label) for vote in votes[passage.id]],
            "people": suggestions[passage.id],
        }
        described.append(fields)
    return described


def _findings(facts: Facts, passage: Entry, text: str | None) -> list[tuple[str, int, str]]:
    findings = facts.cards.findings(passage, text) if text else ()
    return [(finding.kind, finding.line, finding.message) for finding in findings]


def _judge_errors(facts: Facts, passage: Entry, text: str | None) -> list[tuple[str, str, str]]:
    errors = facts.judge_errors(passage, text) if text else ()
    return [(error.severity, error.span, error.reason) for error in errors]


def _label(side: Side, texts: list[str | None]) -> str:
    if side.is_reference:
        return "the reference"
    labels = []
    for number, text in enumerate(texts, 1):
        if text and side.text and composed(text) == composed(side.text):
            labels.append(f"Output {number}")
    return " and ".join(labels) or "an earlier text"
