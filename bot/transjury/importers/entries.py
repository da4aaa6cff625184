"""`import entries`: a spreadsheet of new entries."""

from transjury.domain.entries import EntryType, Feature
from transjury_scoring.myst import features


def features_of(entry_type: EntryType, source: str) -> tuple[Feature, ...]:
    return () if entry_type == "term" else features(source)
