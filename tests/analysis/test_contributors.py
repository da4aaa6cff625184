from datetime import timedelta

from tests.builders import NOW, entry, judgment
from transjury.analysis.contributors import leaderboard
from transjury.analysis.corpus import Corpus
from transjury.analysis.coverage import coverage
from transjury.records.base import Person, digest
from transjury.records.translations import Translation

MEI = Person(id=7, login="mei")


def translate(store, person, entry_id, day=0):
    name = digest(person.key, entry_id, str(day))
    at = NOW + timedelta(days=day)
    store.translations.add(
        name, [Translation(id=name, entry=entry_id, text="甲", author=person, at=at)]
    )


def board(store):
    return [(each.login, each.xp) for each in leaderboard(Corpus(store))]


def test_each_kind_of_work_has_its_price(store):
    store.add_seeded("test", [entry(author=MEI), entry("term-2", "bond")])
    translate(store, MEI, "term-2")
    store.judgments.add("p", [judgment(entry(), "甲", "乙", voter=8)])
    assert board(store) == [("mei", 25), ("voter8", 5)]


def test_nothing_is_earned_twice(store):
    store.add_seeded("test", [entry(author=MEI), entry("term-2", "Inflation", author=MEI)])
    for day in (0, 1):
        translate(store, MEI, "term-1", day)
        store.judgments.add(f"p{day}", [judgment(entry(), "甲", "乙", voter=8)])
    assert board(store) == [("mei", 25), ("voter8", 5)]


def test_xp_follows_the_account_and_not_the_login(store):
    translate(store, Person(login="Mei"), "term-1")
    translate(store, MEI, "term-2", day=1)
    translate(store, Person(id=7, login="mei-l"), "term-3", day=2)
    translate(store, Person(id=99, login="mei"), "term-4", day=3)
    assert board(store) == [("mei-l", 30), ("mei", 10)]


def test_imported_work_keeps_its_xp_and_is_not_paid_again(store):
    for day, person in enumerate([Person(login="mei"), Person(login="mei"), MEI]):
        translate(store, person, "term-1", day)
    assert board(store) == [("mei", 20)]


def test_an_excluded_voter_has_no_xp_for_votes(store):
    store.judgments.add("p", [judgment(entry(), "甲", "乙", voter=8)])
    store.config_path.write_text("voting: {excluded: [8]}")
    assert board(store) == []


def test_coverage_shows_empty_domains_and_unset_targets(store):
    store.config_path.write_text("domains: [law, economics]\ntargets: {terms: 4, sentences: 0}")
    store.add_seeded("test", [entry(difficulty="basic"), entry("sentence-1", "A.", domain="old")])
    covered = coverage(Corpus(store))
    assert [each.share for each in covered.types.values()][:4] == [0.25, None, 0, None]
    totals = [(name, sum(types.values())) for name, types in covered.domains.items()]
    assert totals == [("law", 0), ("economics", 1), ("old", 1)]
    assert covered.difficulty == {"basic": 1, "intermediate": 1, "advanced": 0}


def test_stats_prints_names_as_they_are(store, cli):
    translate(store, Person(login="[bold]mei"), "term-1")
    assert ["[bold]mei", "10", "1", "0", "0"] in map(
        str.split, cli("--root", store.root, "stats").output.splitlines()
    )
