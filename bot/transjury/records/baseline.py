"""A line of a baseline: a finding that no longer fails `transjury check`."""

from transjury.records.base import Frozen, Record


class Place(Frozen):
    """Hashes of the text where a finding stands. A hash is empty if it would tell nothing."""

    source_block: str = ""  # in a catalogue, the string's key
    source_line: str = ""
    line: str = ""  # of the translation
    before: str = ""  # the translation's block before, which tells equal lines apart


class AcceptedFinding(Record):
    file: str
    language: str
    kind: str
    problem: str
    expected: str = ""
    found: str = ""
    place: Place = Place.model_construct()
