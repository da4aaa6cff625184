import json

import pytest

from transjury.store import Store

PO = """msgid ""
msgstr "Language: zh_CN\\n"

msgctxt "menu"
msgid "Open"
msgstr "打开"

#, fuzzy
msgid "Close"
msgstr "打开"

msgid "%d file"
msgid_plural "%d files"
msgstr[0] "%d 个文件"
"""


@pytest.fixture
def bring(cli, store, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(words, files):
        for name, text in files.items():
            (tmp_path / name).write_bytes(text.encode())
        domain = ["--domain", store.config().domains[0]] if words.startswith("entries") else []
        return cli("--root", store.root, "import", *words.split(), *domain)

    return run


def pairs(store):
    return {entry.source: entry.reference for entry in Store(store.root).entries().values()}


def test_gettext_gives_entries_with_contexts_once(bring, store):
    assert "no translation: 1" in bring("entries zh.po", {"zh.po": PO}).output
    assert pairs(store) == {"Open": "打开", "Close": "", "%d files": "%d 个文件"}
    [opening] = [one for one in Store(store.root).entries().values() if one.source == "Open"]
    assert (opening.contexts[0].text, opening.origin) == ("menu", "zh.po:6")
    assert "Nothing new" in bring("entries zh.po", {}).output


def test_xliff_gives_entries(bring, store):
    unit = "<unit id='a'><segment><source>Open</source><target>打开</target></segment></unit>"
    bring("entries a.xlf", {"a.xlf": f"<xliff version='2.0'><file id='f'>{unit}</file></xliff>"})
    assert pairs(store) == {"Open": "打开"}


def test_json_catalogues_give_entries_and_outputs(bring, store):
    files = {
        "en.json": json.dumps({"menu": {"open": "Open", "close": "Close"}}),
        "zh.json": json.dumps({"menu": {"open": "打开"}}),
        "new.json": json.dumps({"menu": {"close": "关闭", "open": ""}}),
    }
    bring("entries en.json zh.json", files)
    assert pairs(store) == {"Open": "打开", "Close": ""}
    bring("outputs new.json --source en.json --system s", {})
    assert [output.text for output in Store(store.root).outputs] == ["关闭"]


def test_aligned_lines_give_entries_and_outputs(bring, store):
    files = {
        "a.en": '\ufeff"Yes",\tshe said\r\n\r\nbond\r\nbond\r\n\r\n',
        "a.zh": "她说是\n\n债券\n债券",
        "out": "是的\n\n债\n券\n",
    }
    bring("entries a.en a.zh", files)
    assert pairs(store) == {'"Yes",\tshe said': "她说是", "bond": "债券"}
    assert "Repeated sources" in bring("outputs out --source a.en --system s", {}).output
    assert sorted(output.text for output in Store(store.root).outputs) == ["债", "是的"]


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"a.en": "one\ntwo", "a.zh": "一"}, "a.en has 2 lines and a.zh has 1"),
        ({"a.en": "one\n\ntwo", "a.zh": "一\n二\n三"}, "a.en:2 is blank"),
        ({"a.zh": "物价上涨了。", "a.en": "Prices rose."}, "wrong way round"),
        ({"a.po": PO.replace("zh_CN", "ja")}, "has ja where language_pair has zh-cn"),
        ({"en.json": "{}", "a.zh": "一"}, "not in the same format"),
        ({"a.md": "one", "b.md": "一"}, "import documents"),
    ],
)
def test_files_that_do_not_fit_are_refused(bring, store, files, said):
    result = bring(f"entries {' '.join(files)}", files)
    assert result.exit_code == 2 and said in result.output
    assert pairs(store) == {}


def outputs_by_reference(store):
    stored = Store(store.root)
    return {stored.entries()[output.entry].reference: output.text for output in stored.outputs}


def test_each_use_of_a_repeated_string_gets_its_own_output(bring, store):
    files = {
        "en.json": json.dumps({"state": "Open", "action": "Open", "shop": "Open"}),
        "zh.json": json.dumps({"state": "已打开", "action": "打开", "shop": "营业中"}),
        "new.json": json.dumps({"action": "开启", "shop": "营业", "state": ""}),
    }
    bring("entries en.json zh.json", files)
    bring("outputs new.json --source en.json --system s", {})
    assert outputs_by_reference(store) == {"打开": "开启", "营业中": "营业"}


def test_each_use_of_a_repeated_line_gets_its_own_output(bring, store):
    files = {"a.en": "bond\nbond\nbond", "a.zh": "债券\n债券\n纽带", "out": "债\n券\n联系"}
    bring("entries a.en a.zh", files)
    bring("outputs out --source a.en --system s", {})
    assert outputs_by_reference(store) == {"债券": "债", "纽带": "联系"}
