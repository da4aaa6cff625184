"""Records that are parsed group by group are the same as those that are read in one go."""

import json
import random

import pytest

from tests.builders import entry, output, system
from transjury.analysis.corpus import Corpus
from transjury.records.errors import DamagedFileError
from transjury.store.record_groups import RecordGroups

ALPHA = system()
IDS = ["term-1", "term-10", "term-1.p-0123456789", "术语", 'a"b', "a\\b"]
TEXTS = ["通胀", '"entry":"term-10"', '\\"entry":"term-1"', "two\nlines\r", "a\u2028b\x85c", ""]


def as_saved(text, rng):
    """The same file, after an editor or a script has saved it."""
    lines = text.split("\n")
    if rng.random() < 0.3:
        lines = [json.dumps(dict(reversed(json.loads(line).items()))) for line in lines[:-1]]
    lines.insert(rng.randrange(len(lines) + 1), rng.choice(["", " ", "\u3000"]))
    return rng.choice(["", "\ufeff"]) + rng.choice(["\n", "\r\n", "\r"]).join(lines)


@pytest.mark.parametrize("seed", range(20))
def test_groups_hold_what_a_plain_reading_finds(store, seed):
    rng = random.Random(seed)
    for name in ("b/1", "a/2", "a/1"):
        entries = [entry().model_copy(update={"id": rng.choice(IDS)}) for _ in range(8)]
        store.outputs.add(name, [output(ALPHA, one, rng.choice(TEXTS)) for one in entries])
        path = store.outputs.path(name)
        path.write_bytes(as_saved(path.read_bytes().decode(), rng).encode())

    everything = list(store.outputs)
    groups = RecordGroups(store.outputs, "entry")
    assert len(everything) == 24
    for entry_id in [*IDS, *IDS, "term-2"]:
        assert groups.get(entry_id) == [one for one in everything if one.entry == entry_id]
    assert set(groups.values) == {one.entry for one in everything}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b'"ok"', b'"fine"'),
        (b'"term-1"', b'"term-9",'),
        (b'"entry"', b'"entri"'),
        (b"}\n", b"}"),
        ("胀".encode(), b"\xff"),
        (b"term-1", b"term-\xff"),
    ],
)
def test_a_damaged_line_is_reported_as_a_plain_reading_reports_it(store, old, new):
    term = entry()
    store.add_seeded("test", [term])
    store.systems.add(ALPHA.id, [ALPHA])
    store.outputs.add("all", [output(ALPHA, term, "通胀", repeat=repeat) for repeat in (0, 1)])
    path = store.outputs.path("all")
    path.write_bytes(path.read_bytes().replace(old, new, 1))

    with pytest.raises(DamagedFileError) as plain:
        list(store.outputs)
    with pytest.raises(DamagedFileError) as grouped:
        dict(Corpus(store).outputs)
    assert str(grouped.value) == str(plain.value)
