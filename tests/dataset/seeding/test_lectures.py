import random
from collections import Counter

import pytest

from transjury.bundled import bundled
from transjury.records.glossary import Glossary, GlossaryTerm
from transjury.store import Store

STARTER = Store(bundled("data").parent)
ENTRIES = [entry for entry in STARTER.entries().values() if entry.origin == "starter set"]
SENTENCES = [entry for entry in ENTRIES if entry.type == "sentence"]
TRUTH = {entry.source: entry.reference for entry in SENTENCES}

A = ("## Prices\n\n", "## 价格\n\n")
A1 = (
    "Prices rise whenever buyers want more than sellers offer.",
    "只要买方的需求超过卖方的供给，价格就会上涨。",
)
NEW = (
    "## Wages\n\nWages adjust slowly because contracts are signed years in advance, and because "
    "no employer likes to be the first in town to announce a cut."
)
B = ("## Debt\n\n", "## 债务\n\n")
B1 = (
    "A government that borrows today must raise taxes later on.",
    "今天借债的政府日后就必须提高税收。",
)


def pairs(store, entry_type="sentence"):
    return {(e.source, e.reference) for e in store.entries().values() if e.type == entry_type}


def lecture(entries):
    return tuple(
        "\n\n".join(f"## {n}\n\n{getattr(e, side)}" for n, e in enumerate(entries))
        for side in ("source", "reference")
    )


def configure(store, text):
    store.config_path.write_text(text, encoding="utf-8")


def files(store):
    return {path: path.read_bytes() for path in store.root.rglob("*") if path.is_file()}


@pytest.fixture
def known_terms(store):
    terms = [("price", "价格"), ("government", "政府")]
    store.save_glossary(Glossary(terms=[GlossaryTerm(source=s, target=t) for s, t in terms]))


@pytest.mark.parametrize("heading", [True, False], ids=["section", "paragraph"])
def test_plain_prose_replaced_by_prose_of_like_length_is_not_paired(store, seed, heading):
    configure(store, "language_pair: {source: en, target: de}")
    kept = (
        "The harbour of Hamburg was closed for most of the winter.",
        "Der Hafen von Hamburg war fast den ganzen Winter geschlossen.",
    )
    replaced = (
        "Nobody in the village had ever seen the sea before that day.",
        "Am Abend gingen wir alle zusammen zum Essen in die Stadt.",
    )
    between = "\n\n## B\n\n" if heading else "\n\n"
    said = seed(one=[f"## A\n\n{kept[n]}{between}{replaced[n]}" for n in (0, 1)])
    assert pairs(store) == {kept}
    assert "Set glossary_path" in said.output


@pytest.mark.usefixtures("known_terms")
def test_a_section_added_to_the_source_is_paired_with_nothing(store, seed):
    seed(one=(f"{A[0]}{A1[0]}\n\n{NEW}\n\n{B[0]}{B1[0]}", f"{A[1]}{A1[1]}\n\n{B[1]}{B1[1]}"))
    assert pairs(store) == {A1, B1}


@pytest.mark.usefixtures("known_terms")
def test_a_section_added_to_the_translation_is_paired_with_nothing(store, seed):
    note = (
        "## 译者注\n\n本讲义的中文版由志愿者翻译，如果发现任何错误或者不通顺的地方，"
        "欢迎随时写信告诉我们，我们会尽快改正。"
    )
    seed(one=(f"{A[0]}{A1[0]}\n\n{B[0]}{B1[0]}", f"{note}\n\n{A[1]}{A1[1]}\n\n{B[1]}{B1[1]}"))
    assert pairs(store) == {A1, B1}


def test_two_sections_that_fit_equally_well_are_both_left_out(store, seed):
    store.save_glossary(Glossary(terms=[GlossaryTerm(source="today", target="今天")]))
    twin = "## Debt\n\nA household that borrows today must spend much less later on."
    said = seed(one=(f"{twin}\n\n{B[0]}{B1[0]}", f"{B[1]}{B1[1]}"))
    assert not store.entries()
    assert "Sentences are 100 short" in said.output


def test_a_table_and_a_sentence_that_share_a_formula_are_no_pair(store, seed):
    table = "| Good | Amount |\n|---|---|\n| Bread baked each morning | $x_1$ |\n| Cheese | 2 |"
    seed(one=(f"{A[0]}{table}", f"{A[1]}我们用 $x_1$ 表示第一年投入共同基金的金额。"))
    assert not store.entries()


@pytest.mark.parametrize("turn", range(12))
def test_moved_sections_of_like_length_are_not_mispaired(store, seed, turn):
    if turn < 6:  # the others rely on the starter terms
        store.save_glossary(STARTER.glossary())
    rng = random.Random(turn)
    picked = rng.sample([entry for entry in SENTENCES if not entry.features], 18)
    sides = [[picked[n : n + 3] for n in range(0, 18, 3)] for _ in range(2)]
    changed, place = sides[turn % 2], rng.randrange(5)
    changed[place : place + 2] = changed[place + 1], *([changed[place]] if turn % 3 else [])
    seed(
        one=[
            "".join("## 1\n\n" + "".join(f"{getattr(e, side)}\n\n" for e in s) for s in sections)
            for side, sections in zip(("source", "reference"), sides, strict=True)
        ]
    )
    assert store.entries()
    for entry in store.entries().values():
        assert entry.reference.split("\n\n") == [TRUTH[one] for one in entry.source.split("\n\n")]


def test_with_no_known_terms_related_words_show_that_sections_were_swapped(store, seed):
    configure(store, "language_pair: {source: en, target: fr}")
    prices = "Prices rise whenever consumers demand more than producers offer."
    debt = "A government that borrows today imposes taxes on later generations."
    prix = "Les prix montent si les consommateurs demandent trop aux producteurs."
    dette = "Un État qui emprunte impose des taxes aux générations qui suivront."
    seed(one=(f"# A\n\n{prices}\n\n# B\n\n{debt}", f"# B\n\n{dette}\n\n# A\n\n{prix}"))
    assert not store.entries()
    seed(one=(f"# A\n\n{prices}\n\n# B\n\n{debt}", f"# A\n\n{prix}\n\n# B\n\n{dette}"))
    assert pairs(store) == {(prices, prix), (debt, dette)}


def test_targets_are_filled_across_domains_and_a_second_run_changes_nothing(store, seed, cli):
    domains = ["finance", "probability", "game-theory"]
    configure(store, f"domains: {domains}\ntargets: {{sentences: 9, paragraphs: 3}}")
    seed(
        **{d: lecture([e for e in ENTRIES if e.domain == d and e.type != "term"]) for d in domains}
    )
    entries = store.entries().values()
    assert Counter((e.type, e.domain) for e in entries) == {
        (kind, domain): count
        for domain in domains
        for kind, count in (("sentence", 3), ("paragraph", 1))
    }
    assert all(e.features for e in entries if e.type == "paragraph")
    assert cli("--root", store.root, "validate", "--strict").exit_code == 0
    before = files(store)
    assert "are met" in seed().output
    assert files(store) == before


def test_a_run_that_fell_short_adds_nothing_the_second_time(store, seed):
    seed(one=lecture([entry for entry in ENTRIES if entry.type != "term"]))
    before = files(store)
    assert "Nothing new" in seed().output
    assert files(store) == before


def test_raising_a_target_keeps_what_was_there(store, seed):
    configure(store, "targets: {sentences: 2, paragraphs: 0}")
    seed(one=lecture(SENTENCES[:8]))
    first = store.entries()
    configure(store, "targets: {sentences: 5, paragraphs: 0}")
    seed()
    assert len(store.entries()) == 5
    assert first.items() <= store.entries().items()


@pytest.mark.parametrize("wanted", [1, 4])
def test_a_paragraph_gives_up_its_sentences_only_when_there_are_no_others(store, seed, wanted):
    configure(store, f"targets: {{sentences: {wanted}}}")
    sides = ([getattr(e, side) for e in SENTENCES[:3]] for side in ("source", "reference"))
    seed(one=[" ".join(side) for side in sides], two=A1)
    assert len(pairs(store, "paragraph")) == 1
    assert A1 in pairs(store)
    assert len(pairs(store)) == wanted


def test_near_duplicates_are_dropped(store, seed):
    seed(one=A1, two=(A1[0].replace("buyers", "the buyers"), A1[1]))
    assert len(store.entries()) == 1


def test_a_reference_that_breaks_the_code_is_not_taken(store, seed):
    [entry] = [e for e in ENTRIES if "def gini" in e.source]
    seed(one=(entry.source, entry.reference.replace("2 * y", "3 * y")))
    assert not pairs(store, "paragraph")
    seed(one=(entry.source, entry.reference))
    assert pairs(store, "paragraph") == {(entry.source, entry.reference)}


def test_files_saved_on_windows_give_the_same_entries_with_their_lines(store, seed):
    seed(one=["\ufeff" + (A[n] + A1[n]).replace("\n", "\r\n") for n in (0, 1)])
    [entry] = store.entries().values()
    assert (entry.source, entry.reference, entry.origin) == (*A1, "en/one.md:3")


def test_long_paragraphs_give_their_sentences_in_another_language(store, seed):
    configure(store, "language_pair: {source: en, target: fr}\ntargets: {paragraphs: 0}")
    french = (
        "Les prix montent dès que les acheteurs veulent plus que ce qui est offert.",
        "Un État qui emprunte aujourd'hui devra augmenter les impôts plus tard.",
    )
    seed(one=(f"{A1[0]}\n{B1[0]}", " ".join(french)))
    assert pairs(store) == {(A1[0], french[0]), (B1[0], french[1])}


def test_a_file_on_one_side_only_is_named(seed):
    assert "one folder only (1): two.md" in seed(one=A1, two=(B1[0], None)).output


def test_folders_with_nothing_in_common_are_refused(seed):
    said = seed(one=(A1[0], None), two=(None, A1[1]))
    assert said.exit_code == 2
    assert "the first holds one.md, the second two.md" in said.output


def test_folders_given_the_wrong_way_round_add_nothing(store, seed):
    said = seed(one=lecture(SENTENCES)[::-1])
    assert not store.entries()
    assert "Simplified Chinese" in said.output


def test_translations_into_another_language_are_refused(store, seed):
    configure(store, "language_pair: {source: en, target: fr}")
    assert "not in French" in seed(one=A1).output
    assert not store.entries()


def test_a_huge_file_is_refused(seed, monkeypatch):
    monkeypatch.setattr("transjury.dataset.files.MAX_FILE_BYTES", 10)
    assert "larger than 10 bytes" in seed(one=A1).output
