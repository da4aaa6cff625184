"""`import documents` and `import outputs DIR`."""

import json
import os
import sys

import pytest

from transjury.store import Store

ENGLISH = "# Prices\n\nPrices rise when the supply of money grows faster than output does.\n"
CHINESE = "# 价格\n\n当货币供给的增长快于产出的增长时，价格就会上涨。\n"


@pytest.fixture
def folder(tmp_path):
    def write(name, files):
        for path, text in files.items():
            file = tmp_path / name / path
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / name

    return write


@pytest.fixture
def run(store, cli):
    return lambda *words: cli("--root", store.root, *words)


def by_path(store):
    return {entry.path: entry for entry in store.entries().values()}


def test_two_translated_folders_are_compared_with_no_reference_and_no_key(store, run, folder):
    sources = {"a.md": ENGLISH, "part/a.md": ENGLISH, "code.md": "```\nx = 1\n```", "b.rst": "B"}
    said = run("import", "documents", folder("en", sources)).output
    assert "New documents: 2" in said
    assert "no words to translate: code.md" in said
    assert "not Markdown: b.rst" in said
    good = folder("good", {"a.md": CHINESE, "part/a.md": CHINESE, "other.md": CHINESE})
    assert "other.md" in run("import", "outputs", good, "--system", "good").output
    poor = folder("poor", {"a.md": ""})
    assert "not translated: part/a.md" in run("import", "outputs", poor, "--system", "poor").output

    figures = json.loads(run("stats", "--json").stdout)["documents"]
    assert figures["good"] == {"translated": 2, "need_no_repair": 1, "faults_per_10000_words": 0}
    assert figures["poor"]["need_no_repair"] == 0
    assert "Intact" in run("stats").output
    assert run("validate", "--strict").exit_code == 0


def test_the_cost_of_a_folder_prices_all_the_documents(run, folder):
    sources = {"a.md": ENGLISH, "b.md": ENGLISH * 2, "c.md": ENGLISH * 3}
    assert "Next, compare two models" in run("import", "documents", folder("en", sources)).output
    half = folder("half", {"a.md": CHINESE, "b.md": CHINESE * 2})

    def price_after(*options):
        assert run("import", "outputs", half, "--system", "half", *options).exit_code == 0
        return json.loads(run("stats", "--json").stdout)["costs"]["half"]["document"]

    assert price_after() is None
    assert price_after("--cost", "30") == pytest.approx(60)
    assert price_after() == pytest.approx(60)
    assert price_after("--cost", "0") == 0
    for wrong in ("-1", "nan", "inf", "1,200"):
        assert run("import", "outputs", half, "--system", "half", "--cost", wrong).exit_code == 2


@pytest.mark.parametrize(
    ("sheet", "references"),
    [
        ("source\nbond\n", [""]),
        ("source\ttype\nbond\tterm\n", [""]),
        ("source,reference\nbond,\nyield,收益率\n", ["", "收益率"]),
        ("English\nsource\treference\nbond\t债券\n", ["债券"]),
        ("source,译文\nbond,债券\n", []),  # refused, since that column may hold the references
    ],
)
def test_a_sheet_needs_no_references(store, run, folder, sheet, references):
    path = folder("sheets", {"terms.csv": sheet}) / "terms.csv"
    run("import", "entries", path, "--domain", "economics")
    assert [entry.reference for entry in store.entries().values()] == references


def test_a_file_saved_on_windows_is_the_same_document(store, run, folder):
    run("import", "documents", folder("en", {"a.md": ENGLISH}))
    saved = folder("en", {"a.md": "\ufeff" + ENGLISH.replace("\n", "\r\n")})
    assert "Nothing new" in run("import", "documents", saved).output


def test_importing_again_follows_changes_and_moves(store, run, folder):
    english = folder("en", {"a.md": ENGLISH, "b.md": ENGLISH + "\nThey rarely fall.\n"})
    chinese = folder("zh", {"a.md": CHINESE, "b.md": CHINESE})
    run("import", "documents", english, "--references", chinese)
    before = by_path(store)
    (english / "b.md").rename(english / "c.md")
    folder("en", {"a.md": ENGLISH + "\nWages follow.\n", "b.md": "# Wages\n"})
    run("import", "documents", english)
    after = by_path(store)
    assert (after["a.md"].id, after["a.md"].reference) == (before["a.md"].id, "")
    assert (after["c.md"].id, after["c.md"].reference) == (before["b.md"].id, CHINESE)
    assert after["b.md"].source == "# Wages\n"
    assert "Nothing new" in run("import", "documents", english).output


@pytest.mark.parametrize(
    ("bad", "problem"),
    [
        ("word " * 60_001, "300,005 characters, and the limit is 300,000"),
        (ENGLISH.encode("utf-16"), "not UTF-8"),
        (ENGLISH + "\0", "NUL"),
    ],
    ids=["long", "encoding", "nul"],
)
def test_one_bad_file_stops_the_whole_import(store, run, folder, bad, problem):
    result = run("import", "documents", folder("en", {"a.md": ENGLISH, "b.md": bad}))
    assert (result.exit_code, store.entries()) == (2, {})
    assert problem in result.output


def test_translations_are_never_taken_for_sources(store, run, folder):
    mixed = folder("docs", {"a.md": ENGLISH, "zh/a.md": CHINESE})
    assert run("import", "documents", mixed / "zh").exit_code == 2
    assert "not in English: zh/a.md" in run("import", "documents", mixed).output
    assert list(by_path(store)) == ["a.md"]


def test_plain_text_is_read_only_where_there_is_no_markdown(store, run, folder):
    run("import", "documents", folder("plain", {"a.txt": ENGLISH}))
    run("import", "documents", folder("site", {"b.mdx": ENGLISH + "More.", "robots.txt": "Allow"}))
    assert sorted(by_path(store)) == ["a.txt", "b.mdx"]


def test_a_translated_folder_must_match_and_must_not_replace_voted_texts(store, run, folder):
    run("import", "documents", folder("en", {"part/a.md": ENGLISH}))
    chinese = folder("zh", {"part/a.md": CHINESE})
    flat = folder("flat", {"a.md": CHINESE})
    assert "holds a.md" in run("import", "outputs", flat, "--system", "x").output
    run("import", "outputs", chinese, "--system", "x")
    assert "Nothing new" in run("import", "outputs", chinese, "--system", "x").output
    folder("zh", {"part/a.md": CHINESE.replace("上涨", "上升")})
    assert "under a new name" in run("import", "outputs", chinese, "--system", "x").output
    assert [output.text for output in store.outputs] == [CHINESE]


def test_a_deleted_document_is_not_priced_until_it_is_back(store, run, folder):
    english = folder("en", {"a.md": ENGLISH, "b.md": ENGLISH.replace("rise", "jump")})
    run("import", "documents", english)
    chinese = folder("zh", {"a.md": CHINESE, "b.md": CHINESE})
    run("import", "outputs", chinese, "--system", "both", "--cost", "20")

    def price_after_importing(place):
        run("import", "documents", place)
        return json.loads(run("stats", "--json").stdout)["costs"]["both"]["document"]

    hidden = (english / "b.md").rename(english / ".b.md")
    assert price_after_importing(english) == pytest.approx(10)
    assert sorted(by_path(store)) == ["a.md", "b.md"]
    hidden.rename(english / "b.md")
    assert price_after_importing(english) == pytest.approx(20)
    another = folder("another", {"c.md": ENGLISH.replace("rise", "soar")})
    assert price_after_importing(another) == pytest.approx(30)


@pytest.mark.parametrize(
    ("given", "paths"),
    [
        ("guide", {"guide/index.md", "guide/a.md"}),
        ("guide/index.md", {"guide/index.md"}),
        ("index.md", {"index.md"}),
        ("", {"index.md", "guide/index.md", "guide/a.md"}),
    ],
)
def test_a_subfolder_or_a_file_translates_the_documents_at_its_place(
    store, run, folder, given, paths
):
    names = ("index.md", "guide/index.md", "guide/a.md")
    run("import", "documents", folder("en", dict.fromkeys(names, ENGLISH)))
    # A whole translation may be in a folder that has the name of a subfolder.
    top = folder("zh" if given else "guide", {name: CHINESE + name for name in names})
    run("import", "outputs", top / given, "--system", "mine")
    written = {store.entries()[output.entry].path: output.text for output in store.outputs}
    assert written == {path: CHINESE + path for path in paths}


def test_a_later_import_can_say_that_the_glossary_was_shown(store, run, folder):
    run("import", "documents", folder("en", {"a.md": ENGLISH}))
    words = ("import", "outputs", folder("zh", {"a.md": CHINESE}), "--system", "mine")
    for options, is_shown in (((), False), (("--shown-glossary",), True), ((), True)):
        run(*words, *options)
        assert [system.shown_glossary for system in store.systems] == [is_shown]


@pytest.mark.parametrize("text", ["", CHINESE])
def test_a_document_with_nothing_left_to_translate_counts_as_deleted(store, run, folder, text):
    run("import", "documents", folder("en", {"a.md": ENGLISH, "b.md": ENGLISH * 2}))
    assert "b.md" in run("import", "documents", folder("en", {"b.md": text})).output
    assert by_path(store)["b.md"].deleted
    said = run("import", "outputs", folder("zh", {"a.md": CHINESE}), "--system", "mine").output
    assert "not translated" not in said
    run("import", "documents", folder("en", {"b.md": ENGLISH * 2}))
    assert not by_path(store)["b.md"].deleted


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems allow no such name.")
def test_a_file_whose_name_is_not_utf_8_is_named(store, run, folder):
    result = run("import", "documents", folder("en", {os.fsdecode(b"caf\xe9.md"): ENGLISH}))
    assert result.exit_code == 2 and "caf?.md is not UTF-8" in result.output


@pytest.mark.parametrize("typed", ["guide\\café.md", "./guide/cafe\u0301.md", "GUIDE/Café.md"])
def test_a_score_finds_its_document_however_the_path_is_written(store, run, folder, typed):
    run("import", "documents", folder("en", {"guide/café.md": ENGLISH}))
    run("import", "outputs", folder("zh", {"guide/café.md": CHINESE}), "--system", "mine")
    sheet = folder("sheets", {"s.csv": f"entry,system,score\n{typed},mine,3\n"}) / "s.csv"
    assert "New scores: 1" in run("import", "scores", sheet, "--judge", "comet").output


def test_only_a_document_about_a_domain_is_filed_under_it(tmp_path, cli, folder):
    step = "Press the button, and wait for the light.\n\n"
    mention = "Monetary policy has raised the price of filters.\n\n"
    sources = {
        "manual.md": step * 5,
        "mention.md": step * 5 + mention,
        "long.md": step * 200 + mention * 3,
        "lecture.md": step * 5 + "The inflation rate follows monetary policy.\n\n" * 3,
    }
    cli("init", root := tmp_path / "new", "--empty")
    cli("--root", root, "import", "documents", folder("en", sources))
    domains = {path: entry.domain for path, entry in by_path(Store(root)).items()}
    assert domains.pop("lecture.md") == "macroeconomics"
    assert domains == {"manual.md": "general", "mention.md": "general", "long.md": "general"}
