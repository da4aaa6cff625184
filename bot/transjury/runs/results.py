"""The outputs that a run asked for, as far as they have arrived, with their scores."""

from collections.abc import Iterable
from functools import cached_property

from transjury.analysis.corpus import Corpus
from transjury.analysis.items import texts_by_item
from transjury.analysis.judges import Judge, judges_of
from transjury.analysis.old_outputs import as_if_new
from transjury.analysis.progress import Progress
from transjury.analysis.scorecards import Scorecards
from transjury.analysis.scored_outputs import ScoredOutput, score_outputs
from transjury.records.entries import Entry
from transjury.records.judging import text_key
from transjury.records.outputs import Output, System
from transjury.runs.run import ActiveRun


class Results:
    """`asked` counts the outputs that the run wanted, and `answered` those that it has."""

    def __init__(self, run: ActiveRun) -> None:
        options = run.options
        self.options = options
        self.systems = run.systems
        self.model_systems = run.model_systems
        self.corpus = Corpus(run.store)
        if options.trial and options.changes.glossary:
            self.corpus.glossary = options.changes.glossary
        self._all_outputs = run.outputs
        self.judge: Judge | None = None

        self.asked = 0
        self._found: dict[str, list[tuple[Entry, Output]]] = {}
        for system in self.systems:
            repeats = options.repeats if system.kind == "model" else 1
            self.asked += repeats * len(options.entries)
            self._found[system.id] = self._find(system, options.entries, repeats)
        self.outputs: list[Output] = []
        for found in self._found.values():
            self.outputs.extend(output for _, output in found)
        self.answered = len(self.outputs)

    @cached_property
    def cards(self) -> Scorecards:
        return Scorecards(self.corpus)

    @cached_property
    def by_system(self) -> dict[str, list[ScoredOutput]]:
        """Each system's scored outputs, by the system's id."""
        return {system: score_outputs(self.cards, found) for system, found in self._found.items()}

    @property
    def has_unknown_costs(self) -> bool:
        return any(output.cost is None for output in self.outputs)

    def knows_costs(self, system: System) -> bool:
        """Say whether each of a system's outputs has a known cost."""
        return all(output.cost is not None for _, output in self._found[system.id])

    @property
    def cut_off(self) -> int:
        """How many answers reached the token limit."""
        return sum(output.status == "truncated" for output in self.outputs)

    def texts(self) -> list[tuple[Entry, str]]:
        """Return the different translations that voters would see. A document gives passages."""
        distinct = {}
        for found in self._found.values():
            for entry, output in found:
                if output.status == "ok" and output.repeat == 0:
                    for item, text in texts_by_item(self.corpus, entry, output.text):
                        distinct[item.id, text] = (item, text)
        return list(distinct.values())

    def stored_outputs(self, system: System) -> list[Output]:
        """Return the system's first output for every entry, from this run or any other."""
        return [output for _, output in self._find(system, self.corpus.entries.values(), 1)]

    def read_judge(self, names: tuple[str, ...]) -> None:
        """Set `judge` to the one with these names that has scored the most of the run's texts."""
        keys = {text_key(entry, text) for entry, text in self.texts()}
        most = 0
        for judge in judges_of(self.corpus):
            scored = len(keys & judge.scores.keys())
            if judge.name in names and scored > most:
                self.judge = judge
                most = scored

    def score_documents(self, progress: Progress) -> None:
        """Score the run's documents and their passages, which can take minutes."""
        if not self.options.trial:
            documents = [entry for entry in self.options.entries if entry.has_passages]
            self.cards.score_entries(documents, progress)

    def save_scores(self) -> None:
        """Store the automatic scores, unless they were made under a pull request's glossary."""
        if not self.options.trial:
            self.cards.save()

    def label(self, system: System) -> str:
        """Return the name under which the report shows a system."""
        if system.kind == "floor":
            return f"{system.name} (floor)"
        baselines = [each.baseline.system for each in self.model_systems if each.baseline]
        names = [other.name for other in self.systems]
        if system in baselines and names.count(system.name) > 1:
            return f"{system.name} (before)"
        return system.name

    def _find(
        self, system: System, entries: Iterable[Entry], repeats: int
    ) -> list[tuple[Entry, Output]]:
        found = []
        for entry in entries:
            for repeat in range(repeats):
                output = self._all_outputs.find(system, entry, repeat)
                if output is not None:
                    found.append((entry, as_if_new(output, system, entry)))
        return found
