"""`seed lectures`: sentences and paragraphs from lectures and their published translations."""

from collections import Counter
from pathlib import Path

from transjury.analysis.corpus import Corpus
from transjury.dataset.files import pair_files
from transjury.dataset.language_check import refuse_other_languages
from transjury.dataset.seeding.domains import DomainGuesser
from transjury.dataset.seeding.picker import Picker, find_candidates
from transjury.dataset.seeding.summary import SeedSummary
from transjury.store import Store
from transjury_scoring.text import name_some

# Paragraphs go first, because they are scarcer.
_SEEDED_TYPES = ("paragraph", "sentence")
_HOW_TO_FIND_MORE = (
    "Plain prose is taken only where both sides share a number, a name or a known term. "
    "Set glossary_path in config.yaml to find more."
)


def seed_lectures(store: Store, source_dir: Path, target_dir: Path) -> SeedSummary:
    """Add entries until the benchmark meets its targets. What it already holds stays as it is."""
    corpus = Corpus(store)
    files, unpaired = pair_files(source_dir, target_dir)
    stored = Counter(entry.type for entry in corpus.entries.values())
    wanted = {name: corpus.config.targets.of(name) - stored[name] for name in _SEEDED_TYPES}
    if max(wanted.values()) <= 0:
        return SeedSummary([], ["The targets in config.yaml are met. Raise them to seed more."])

    domains = DomainGuesser(corpus)
    candidates = find_candidates(corpus, files, domains)
    texts = [(candidate.extract.source, candidate.extract.reference) for candidate in candidates]
    refuse_other_languages(texts, corpus.config.language_pair, "folders")

    picker = Picker(corpus, candidates, domains.fallback, source_dir.resolve().name)
    added = []
    notes = []
    for entry_type, count in wanted.items():
        picked = picker.pick(entry_type, count)
        if entry_type == "sentence":
            # As a last resort, take sentences from the paragraphs that are already entries.
            picked += picker.pick(entry_type, count - len(picked), allow_parts=True)
        added += picked
        lacking = count - len(picked)
        if lacking > 0:
            notes.append(f"{entry_type.title()}s are {lacking:,} short of the target: no more fit.")
    store.add_seeded("lectures", added)

    if notes and not corpus.glossary.terms:
        notes.append(_HOW_TO_FIND_MORE)
    if picker.without_domain:
        notes.append(domains.fallback_note(picker.without_domain))
    if unpaired:
        names = name_some(unpaired, most=10)
        notes.append(f"Skipped, as they are in one folder only ({len(unpaired):,}): {names}")
    return SeedSummary(added, notes)
