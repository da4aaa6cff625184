import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.builders import entry, judgment
from transjury.domain.errors import DamagedFileError, UserError
from transjury.domain.judgments import Judgment
from transjury.store import Store
from transjury.store.shelf import Shelf

VOTE = judgment(entry(), "甲", "乙")


@given(st.text())
def test_any_text_comes_back_as_stored(tmp_path_factory, text):
    shelf = Shelf(tmp_path_factory.mktemp("shelf"), Judgment, sharded=True)
    vote = judgment(entry(), text, "乙")
    shelf.add("a/b", [vote])
    assert list(shelf) == list(shelf.under("a")) == shelf.get("a/b") == [vote]
    assert shelf.names() == ["a/b"]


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
