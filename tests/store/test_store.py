import errno
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.builders import add_system, entry, judgment
from transjury.records.errors import DamagedFileError, UserError
from transjury.records.judgments import Judgment
from transjury.store import Store
from transjury.store.record_folder import RecordFolder

VOTE = judgment(entry(), "甲", "乙")
MANY_ALIASES = "a0: &a0 [x, x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(30)
)


@given(st.text())
def test_any_text_comes_back_as_stored(tmp_path_factory, text):
    folder = RecordFolder(tmp_path_factory.mktemp("folder"), Judgment, sharded=True)
    vote = judgment(entry(), text, "乙")
    folder.add("a/b", [vote])
    assert list(folder) == list(folder.under("a")) == folder.get("a/b") == [vote]
    assert folder.names() == ["a/b"]


def test_a_fact_is_written_once(store):
    assert store.judgments.add("pair", [VOTE])
    assert not store.judgments.add("pair", [VOTE, VOTE])
    assert list(store.judgments) == [VOTE]


def test_a_bom_crlf_and_blank_lines_change_nothing(store):
    store.judgments.add("pair", [VOTE])
    path = store.judgments.path("pair")
    path.write_bytes(b"\xef\xbb\xbf\r\n" + path.read_bytes().replace(b"\n", b"\r\n\r\n"))
    assert list(store.judgments) == [VOTE]


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ('"winner":"a"', '"winner":"model_a"', "winner"),
        ('"format":1', '"format":2', "upgrade transjury"),
        ('"format":1', '"format":"1"', "format: Input should be 1"),
        ("{", "<<<<<<< {", "Invalid JSON"),
    ],
)
def test_a_damaged_line_is_named_and_never_overwritten(store, old, new, reason):
    store.judgments.add("pair", [VOTE])
    path = store.judgments.path("pair")
    path.write_text(path.read_text() + path.read_text().replace(old, new, 1))
    with pytest.raises(DamagedFileError, match=f"pair.jsonl:2: .*{reason}"):
        store.judgments.replace("pair", [VOTE])
    assert new in path.read_text()


def test_a_damaged_entry_is_named_by_its_line(store):
    store.add_seeded("test", [entry("term-1"), entry("term-2", difficulty="basic")])
    [path] = store.entry_files()
    path.write_text(path.read_text().replace("basic", "easy"))
    line = path.read_text().split("easy")[0].count("\n") + 1
    with pytest.raises(DamagedFileError, match=f"json:{line}: entries.1.difficulty"):
        store.entries()


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("voting:\n  open_pair: 3", "config.yaml:2: .*did you mean 'open_pairs'"),
        ("domains: [a]\ndomains: [b]", "config.yaml:2: 'domains' is set twice"),
        ("language_pair: {target: French}", "not a language code"),
        ("domains: [a, None]", "cannot be an option"),
        ("budget:\n\tper_month: 1", "config.yaml:2: "),
        ("domains:\n  - 2027-13-01\n  - 2027-13-01", "listed twice"),
        ("voting:\n\xa0\xa0open_pairs: 3", "config.yaml:2: holds a no-break space"),
        ("domains:\xa0[a]", "config.yaml:1: holds a no-break space"),
        ("budget：\n  per_month: 1", "config.yaml:1: holds a fullwidth colon"),
        pytest.param("domains: " + "[" * 5_000, "nested more than 50 levels", id="deep"),
        pytest.param(MANY_ALIASES, "counting what aliases repeat", id="aliases"),
        ("domains: &a [*a]", "names no earlier value"),
        ("budget: {per_month: -1}", "budget.per_month"),
    ],
)
def test_a_mistake_in_the_config_is_named(store, text, problem):
    store.config_path.write_text(text)
    with pytest.raises(UserError, match=problem):
        store.config()


def test_config_values_mean_what_was_typed(store):
    store.config_path.write_text("language_pair: {source: EN, target: no}\nvoting:\n")
    config = store.config()
    assert (config.language_pair.source, config.language_pair.target) == ("en", "no")
    assert config.voting.open_pairs == 10


def test_a_folder_that_is_no_benchmark_says_so(tmp_path):
    with pytest.raises(UserError, match="transjury init"):
        Store(tmp_path).config()


def test_a_few_aliases_are_fine(store):
    store.config_path.write_text("checks: {allow_code: &own [font], allow_links: *own}")
    assert store.config().checks.allow_links == ("font",)


def test_a_full_disk_is_named_and_leaves_no_partial_file(store, cli, tmp_path, monkeypatch):
    sheet = tmp_path / "sheet.csv"
    sheet.write_text("source,reference,domain\ntax,税,economics\n", encoding="utf-8")

    def fail(path, *_, **__):
        path.touch()
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_text", fail)
    result = cli("--root", store.root, "import", "entries", sheet)
    assert result.exit_code == 2
    assert ".json: No space left on device" in result.output
    assert not list(store.root.rglob("*.partial"))


def set_target(store, code):
    store.config_path.write_text(f"language_pair: {{target: {code}}}\ndomains: [economics]")


@pytest.mark.parametrize("command", ["ratings", "validate", "stats"])
@pytest.mark.parametrize("code", ["fr", "zh-tw"])
def test_a_changed_language_pair_is_refused(store, cli, command, code):
    store.add_seeded("test", [entry()])
    set_target(store, code)
    result = cli("--root", store.root, command)
    assert result.exit_code != 0
    assert f"is en to {code}, but the stored entries are en to zh-cn" in result.output


def test_outputs_alone_fix_the_language_pair(store):
    add_system(store, "deepl", [(entry(), "通胀")])
    set_target(store, "fr")
    with pytest.raises(UserError, match="one language pair"):
        store.config()


def test_with_no_record_the_references_show_a_changed_pair(store):
    store.add_seeded("test", [entry(f"term-{n}") for n in range(10)])
    store.language_of_entries.path.unlink()
    assert len(store.entries()) == 10
    set_target(store, "fr")
    with pytest.raises(UserError, match="references are not in French"):
        store.entries()


def test_an_emptied_benchmark_can_change_its_pair(store):
    store.add_seeded("test", [entry()])
    set_target(store, "zh")
    assert store.config().language_pair.target == "zh"
    store.entry_files()[0].unlink()
    set_target(store, "fr")
    store.add_seeded("test", [entry(reference="inflation")])
    assert store.config().language_pair.target == "fr"
