from tests.builders import NOW, entry
from transjury.analysis.blindness import HiddenEntries
from transjury.analysis.corpus import Corpus
from transjury.records.judgments import Pair

ENTRIES = [
    entry("term-1", "bond", "债券"),
    entry("term-2", "Bond", "邦德"),
    entry("term-3", "wage", "工资"),
]


def hidden_by(store, source):
    store.add_seeded("test", ENTRIES)
    pair = Pair(id="p", entry="term-1", source=source, a="甲", b="乙", created=NOW, issue=7)
    store.pairs.add(pair.id, [pair])
    return HiddenEntries(Corpus(store))


def test_a_pair_hides_its_entry_and_those_with_the_same_source(store):
    hidden = hidden_by(store, "bond")
    assert [each.id in hidden for each in ENTRIES] == [True, True, False]
    assert (len(hidden), hidden.issue("term-2")) == (2, 7)
    assert hidden.has_source(" BOND") and not hidden.has_source("wage")


def test_an_entry_stays_hidden_when_its_source_is_edited(store):
    hidden = hidden_by(store, "an earlier source")
    assert [each.id in hidden for each in ENTRIES] == [True, False, False]


def test_only_hidden_answers_are_masked_in_a_prompt(store):
    masked = hidden_by(store, "bond").mask_answers("bond → 债券\nwage → 工资")
    assert masked == "bond → [hidden while it is judged]\nwage → 工资"
