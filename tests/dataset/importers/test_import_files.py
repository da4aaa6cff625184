import pytest

from tests.builders import entry
from tests.files import contents
from transjury.analysis import progress
from transjury.analysis.corpus import Corpus


@pytest.fixture
def bring(cli, store, tmp_path):
    def run(kind, text, *options):
        (tmp_path / "sheet.csv").write_text(text, encoding="utf-8")
        return cli("--root", store.root, "import", kind, tmp_path / "sheet.csv", *options)

    return run


@pytest.fixture
def two_terms(store):
    store.add_seeded("test", [entry(), entry("term-2", "bond", "债券")])


def test_entries_are_added_once_with_every_column(bring, store):
    sheet = (
        "Source,Reference,Domain,Type,Difficulty,Alternatives,Context,Origin,ID,Checked by\n"
        "inflation,通货膨胀,Economics,Terms,Advanced,通胀 | 物价上涨,Inflation rose.,Intro,t-1,me\n"
    )
    assert "Columns not imported: Checked by." in bring("entries", sheet).output
    added = store.entries()["t-1"]
    assert (added.type, added.domain, added.difficulty) == ("term", "economics", "advanced")
    assert (added.alternatives, added.origin) == (("通胀", "物价上涨"), "Intro")
    assert added.contexts[0].text == "Inflation rose."
    before = contents(store.root)
    assert "Nothing new" in bring("entries", sheet).output
    assert contents(store.root) == before


def test_a_long_sheet_is_spread_over_files(bring, store):
    rows = "".join(f"term {number},词,economics\n" for number in range(1_001))
    bring("entries", "source,reference,domain\n" + rows)
    assert (len(store.entries()), len(store.entry_files())) == (1_001, 2)


def test_a_sheet_headed_by_languages_gets_types_and_features(bring, store):
    sheet = (
        'English,zh,source\ni.i.d.,独立同分布,Book\nLet $x$ rise.,设 $x$ 上升。,\n"A.\n\nB.",甲,\n'
    )
    assert "pass --domain" in bring("entries", sheet).output
    assert bring("entries", sheet, "--domain", "mathematics").exit_code == 0
    assert [(e.type, e.features, e.origin) for e in store.entries().values()] == [
        ("term", (), "Book"),
        ("sentence", ("math",), ""),
        ("paragraph", (), ""),
    ]


@pytest.mark.usefixtures("two_terms")
def test_every_bad_entry_row_is_named_and_none_is_added(bring, store):
    before = contents(store.root)
    result = bring(
        "entries",
        "source,reference,domain,id,type\n"
        "good,好,economics,g\n"
        "tax,,economcs\n"
        "Inflation,通胀,economics,term-1\n"
        "good,坏,economics,g\n"
        "wage,工资,economics,term-1\n"
        "rent,租金,economics,../x,word\n",
    )
    assert result.exit_code == 2
    for problem in (
        ":3: Unknown domain 'economcs'. Did you mean 'economics'?",
        ":4: entry term-1 has the same source",
        ":5: line 2 has the same source",
        ":6: the id term-1 is taken",
        ":7: An id is",
        ":7: Unknown type 'word'",
    ):
        assert problem in result.output
    assert contents(store.root) == before


@pytest.mark.usefixtures("two_terms")
@pytest.mark.parametrize(
    "text",
    [
        '{"id": "term-1", "translation": "通胀", "cost": 0.002}\n{"id": "term-2", "text": "债"}',
        "entry_id;output;cost_usd\nterm-1;通胀;0,002\nterm-2;债;",
        "id,text,zh,translation,cost\n1,Inflation,通货膨胀,通胀,$0.002\n2,bond,债券,债,",
    ],
)
def test_outputs_become_a_scored_system(bring, store, text):
    assert bring("outputs", text, "--system", "qwen:7b:terse").exit_code == 0
    (system,) = store.systems
    assert (system.model, system.prompt, system.kind) == ("qwen:7b", "terse", "imported")
    assert Corpus(store).system_texts("term-1") == {system.id: "通胀"}
    assert [output.cost for output in store.outputs] == [0.002, None]
    assert store.scores.files()
    before = contents(store.root)
    assert "Nothing new" in bring("outputs", text, "--system", "qwen:7b:terse").output
    assert contents(store.root) == before


@pytest.mark.usefixtures("two_terms")
def test_a_system_can_be_completed_but_not_rewritten(bring, store):
    first = bring("outputs", "id,translation\nterm-1,通胀", "--system", "deepl")
    assert "deepl has not translated: 1" in first.output
    changed = bring("outputs", "id,translation\nterm-1,膨胀\nterm-2,债", "--system", "deepl")
    assert ":2: an earlier import has another translation" in changed.output
    bring("outputs", "id,translation\nterm-1,通胀\nterm-2,债", "--system", "deepl")
    assert sorted(output.text for output in store.outputs) == ["债", "通胀"]


@pytest.mark.usefixtures("two_terms")
def test_every_bad_output_row_is_named_and_none_is_added(bring, store):
    before = contents(store.root)
    text = "id,source,translation\nterm-1,,通胀\nterm-9,,甲\nterm-2,inflation,乙\nterm-2,,\n"
    output = bring("outputs", text, "--system", "deepl").output
    assert ":3: no entry has the id 'term-9'" in output
    assert ":4: its source is not the present text of term-2" in output
    assert ":5: the translation is empty" in output
    assert contents(store.root) == before


@pytest.mark.parametrize("name", ["", "Reference", "<b>", "x@1"])
def test_a_system_needs_a_plain_name(bring, name):
    assert "--system" in bring("outputs", "id,translation\nterm-1,甲", "--system", name).output


def test_a_sheet_with_its_languages_swapped_is_refused(bring, store):
    result = bring("entries", "source,reference,domain\n利率,interest rate,economics\n")
    assert "wrong way round" in result.output
    assert not store.entries()


def test_rows_with_one_source_and_two_ids_are_both_kept(bring, store):
    sheet = "id,source,reference\nfile.open,Open,打开\nmenu.open,Open,打开\n"
    assert "same source: menu.open" in bring("entries", sheet, "--domain", "economics").output
    assert "Nothing new" in bring("entries", sheet, "--domain", "economics").output
    bring("outputs", "id,translation\nfile.open,打开\nmenu.open,开启\n", "--system", "deepl")
    assert {o.entry: o.text for o in store.outputs} == {"file.open": "打开", "menu.open": "开启"}


def test_rows_with_one_source_and_two_references_are_both_kept(bring, store):
    sheet = "source,reference\nSolid,实线\nSolid,实心\nSolid,实心\n"
    bring("entries", sheet, "--domain", "economics")
    assert "Nothing new" in bring("entries", sheet, "--domain", "economics").output
    assert [entry.reference for entry in store.entries().values()] == ["实线", "实心"]

    unclear = bring("outputs", "source,translation\nSolid,甲\nSolid,乙\n", "--system", "a")
    assert "both have this source; give the id" in unclear.output
    bring("outputs", "source,translation\nSolid,固体\n", "--system", "b")
    bring("outputs", "source,reference,output\nSolid,实心,乙\nSolid,实线,甲\n", "--system", "c")
    corpus = Corpus(store)
    texts = [set(corpus.system_texts(entry).values()) for entry in corpus.entries]
    assert texts == [{"固体", "甲"}, {"固体", "乙"}]


def test_one_mistake_in_every_row_is_said_once(bring):
    rows = "".join(f"term {number},词,cooking\n" for number in range(500))
    lines = bring("entries", "source,reference,domain\n" + rows).output.splitlines()
    assert len(lines) == 2
    assert ":2: Unknown domain 'cooking'" in lines[0]
    assert "499 more places" in lines[0]


def test_many_different_mistakes_are_cut_short(bring):
    rows = "".join(f"id-{number},词\n" for number in range(500))
    lines = bring("outputs", "id,translation\n" + rows, "--system", "deepl").output.splitlines()
    assert lines[30:] == ["There are 470 more problems.", "Nothing was imported."]


def test_validate_says_one_unknown_domain_once(cli, store):
    entries = [entry(f"term-{n}", f"word {n}", domain="cooking") for n in range(50)]
    store.add_seeded("test", entries)
    output = cli("--root", store.root, "validate").output
    assert output.count("Unknown domain") == 1
    assert "49 more places" in output


def test_a_blank_source_is_named(bring):
    result = bring("outputs", "source,translation\n,甲\n", "--system", "deepl")
    assert ":2: the source is empty" in result.output


def test_a_long_import_shows_progress(bring, monkeypatch):
    monkeypatch.setattr(progress, "SECONDS_PER_MESSAGE", 0)
    result = bring("entries", "source,reference\na,甲\nb,乙\nc,丙\n", "--domain", "economics")
    assert "Rows read: 2" in result.stderr.splitlines()
    assert "Entries prepared: 2 of " in result.stderr
