"""What the site may show. Whatever names an entry is read from here, not the corpus."""

from collections import defaultdict
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from transjury.analysis.corpus import Corpus, is_listed
from transjury.analysis.evidence import Evidence
from transjury.analysis.scorecards import Scorecards
from transjury.analysis.standings import Standings
from transjury.records.entries import Entry, duplicate_key
from transjury.records.judgments import Judgment, Side
from transjury.records.outputs import Output
from transjury.records.scores import Scores
from transjury_scoring.text import composed

_STOPPED = {"refused": Scores(faults=("refusal",)), "truncated": Scores(faults=("truncated",))}


class Text(NamedTuple):
    """One distinct answer to an entry, and every output that gave it."""

    outputs: tuple[Output, ...]
    scores: Scores
    judge: float | None

    def for_json(self) -> str:
        """A copy of the text: a string that has been encoded as JSON keeps its UTF-8 form too."""
        return self.outputs[0].text.encode().decode()


class Attempt(NamedTuple):
    """What is shown of a person's translation."""

    at: datetime
    author: str
    text: str
    confidence: int | None
    saw_others: bool
    notes: str


class Facts:
    """`hidden` maps each entry that is being judged blind to its pair's issue."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.cards = Scorecards(corpus)
        self.evidence = Evidence(corpus, self.cards)
        self.standings = Standings(self.evidence)
        self.hidden = _hidden(corpus)
        self.entries = {id: e for id, e in corpus.entries.items() if id not in self.hidden}
        self.votes: dict[str, list[Judgment]] = defaultdict(list)
        self.translations: dict[str, list[Attempt]] = defaultdict(list)
        for vote in corpus.judgments:
            if vote.entry in self.entries:
                self.votes[vote.entry].append(vote)
        excluded = corpus.config.voting.excluded
        for each in sorted(corpus.store.translations, key=lambda each: (each.at, each.id)):
            if each.entry in self.entries and not is_listed(each.author, excluded):
                given = each.text, each.confidence, each.saw_others, each.notes
                self.translations[each.entry].append(Attempt(each.at, each.author.login, *given))

    @cached_property
    def texts(self) -> dict[str, list[Text]]:
        """By entry id, the most common first."""
        return {id: self._distinct(entry) for id, entry in self.entries.items()}

    def without_answers(self, prompt: str) -> str:
        """A prompt may spell out a hidden entry with its reference, as an example or a term."""
        folded = prompt.casefold()
        for entry in map(self.corpus.entries.__getitem__, self.hidden):
            if entry.source.casefold() in folded:
                for answer in filter(None, (entry.reference, *entry.alternatives)):
                    prompt = prompt.replace(answer, "[hidden while it is judged]")
        return prompt

    def authors(self, vote: Judgment, side: Side) -> list[str]:
        """The ids of the systems that one side of a vote counts for."""
        return [self.evidence.systems[column] for column in self.evidence.authors(vote, side)]

    def _distinct(self, entry: Entry) -> list[Text]:
        alike: dict[tuple[str, str], list[Output]] = defaultdict(list)
        for output in self.corpus.outputs.get(entry.id, ()):
            alike[composed(output.text), output.status].append(output)
        texts = (
            Text(
                tuple(outputs),
                _STOPPED.get(status) or self.cards.of(entry, outputs[0].text),
                self.evidence.judge_score((entry.id, outputs[0].source_digest), outputs[0].text),
            )
            for (_, status), outputs in alike.items()
        )
        return sorted(texts, key=lambda text: -len(text.outputs))


def _hidden(corpus: Corpus) -> dict[str, int | None]:
    by_entry = {pair.entry: pair.issue for pair in corpus.open_pairs}
    # A second entry with the same source would give the first away.
    by_source = {duplicate_key(pair.source): pair.issue for pair in corpus.open_pairs}
    keys = ((e.id, duplicate_key(e.source)) for e in corpus.entries.values()) if by_source else ()
    twins = {id: by_source[key] for id, key in keys if key in by_source}
    return twins | {id: issue for id, issue in by_entry.items() if id in corpus.entries}
