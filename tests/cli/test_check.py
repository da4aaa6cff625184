import json

import pytest

from tests.builders import add_system, entry
from tests.scoring.samples import LECTURES
from transjury.gate.documents import MAX_LINES
from transjury_scoring.documents import FORMATS, Block, Format

EN, ZH = LECTURES["en"], LECTURES["zh-cn"]


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def save(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return name

    return save


def test_a_broken_config_that_may_be_ours_is_reported(cli, write):
    write("config.yaml", "domains: [a\nlanguage_pair: {target: fr}")
    result = cli("check", write("en.md", EN), write("zh.md", ZH))
    assert result.exit_code == 2 and "config.yaml:2" in result.output


@pytest.mark.parametrize("config", ["theme: of some other tool", "ci: {checks: 3}", "{{ a }} b: ["])
def test_two_files_need_no_benchmark(cli, write, config):
    write("config.yaml", config)
    result = cli("check", write("en.md", EN), write("zh.md", ZH))
    assert (result.exit_code, result.output) == (0, "No faults in 1 file.\n")


def test_two_folders(cli, write):
    for name in ("a.md", "deep/b.md", "c.md", "_build/d.md", ".git/e.md"):
        write(f"book/{name}", EN)
    write("book/zh/a.md", ZH)
    write("book/zh/deep/b.md", ZH.replace("$k_t$", "$k$"))
    result = cli("check", "book", "book/zh")
    assert result.exit_code == 1
    assert result.output.splitlines() == [
        "book/c.md:1: missing_file: There is no translation: expected “book/zh/c.md”",
        "book/zh/deep/b.md:9: inline_math: Inline math differs: expected “$k_t$”, found “$k$” "
        "(source line 9)",
        "2 faults in 2 of 3 files.",
    ]


def read_catalogue(text):
    lines = enumerate(text.splitlines(), 1)
    return [Block("paragraph", number, number, line, prose=line) for number, line in lines]


def test_a_new_format_needs_only_a_reader_and_a_row(cli, write):
    write("en/menu.lines", "Open the file\n```\nPrices rose in 1789.")
    write("zh/menu.lines", "打开文件\n```\n物价在 1798 年上涨。")
    FORMATS.append(Format(name="Lines", suffixes=(".lines",), read=read_catalogue))
    try:
        result = cli("check", "en", "zh")
    finally:
        FORMATS.pop()
    assert result.output.startswith("zh/menu.lines:3: number: ")
    assert result.output.endswith("1 fault in 1 of 1 file.\n")


def test_brackets_are_shown_exactly(cli, write):
    result = cli("check", write("en.md", "Take $E[x_t]$."), write("zh.md", "取 $E$。"))
    assert "expected “$E[x_t]$”" in result.output


def test_annotations_keep_text_as_text(cli, write):
    files = write("en.md", "Up $5\\%$."), write("z,h.md", "上涨 $\x1b##[error]6\\%$。")
    first, _ = cli("check", *files, env={"GITHUB_ACTIONS": "true"}).output.splitlines()
    assert first.startswith("::error file=z%2Ch.md,line=1,title=inline_math::z,h.md:1: ")
    assert "6\\%25" in first and "\x1b" not in first and "##[" not in first


def test_languages_and_allowances_come_from_options_or_config(cli, write):
    files = write("en.md", EN), write("fr.md", LECTURES["fr"].replace("org/data", "fr/wiki"))
    assert "untranslated" in cli("check", *files).output
    assert "link (warning)" in cli("check", *files, "--target-lang", "FR_ca").output
    write("config.yaml", "language_pair: {target: fr}\nchecks:\n  allow_links: [example.fr]\n")
    assert cli("check", *files).output == "No faults in 1 file.\n"
    assert cli("check", *files, "--config", write("other.yaml", "")).exit_code == 1


def test_rows(cli, write):
    rows = [
        {"id": 7, "source": "bond", "translation": "债券", "extra": 1},
        {"id": "b", "source": "bond", "translation": ""},
    ]
    text = "\ufeff" + "\r\n\r\n".join(map(json.dumps, rows))
    result = cli("check", "--jsonl", write("rows.jsonl", text))
    first, second = map(json.loads, result.output.splitlines())
    assert result.exit_code == 1
    assert first == {"id": 7, "ok": True, "findings": [], "warnings": []}
    assert (second["id"], second["ok"], second["findings"][0]["kind"]) == ("b", False, "empty")


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["a.md"], "SOURCE and TRANSLATION"),
        (["a.md", "folder"], "two files or two folders"),
        (["folder", "folder"], "no MyST files"),
        (["a.md", "gbk.md"], "gbk.md:1: not UTF-8"),
        (["a.md", "long.md"], "long.md is too long"),
        (["a.md", "a.md", "--target-lang", "French"], "not a language code"),
        (["a.md", "a.md", "--config", "bad.yaml"], "bad.yaml:1: checks.ignore"),
        (["--jsonl", "bad.jsonl"], "bad.jsonl:2: translation"),
    ],
)
def test_mistakes_are_not_faults(cli, write, words, said):
    write("a.md", "bond")
    write("gbk.md", "通货膨胀".encode("gbk"))
    write("long.md", "\n" * (MAX_LINES + 1))
    write("folder/a.txt", "")
    write("bad.yaml", "checks: {ignore: [lnk]}")
    write("bad.jsonl", '\n{"id": 1, "source": "a"}')
    result = cli("check", *words)
    assert result.exit_code == 2 and said in result.output


def test_validate_only_notes_stale_and_missing_outputs(cli, store):
    store.add_seeded("a", [entry()])
    add_system(store, "alpha:default", [(entry(source="older"), "旧"), (entry("term-9"), "无")])
    result = cli("--root", store.root, "validate", "--strict")
    assert result.exit_code == 0
    assert result.output.splitlines()[:3] == [
        "note: Left out because the source has changed, 1 output: term-1",
        "note: Of entries that no longer exist, 1 output or vote: term-9",
        "note: With no output yet, 1 entry: term-1",
    ]


def test_a_misaligned_reference_fails_only_under_strict(cli, store):
    store.add_seeded("a", [entry("sentence-1", "Let $x$ rise.", "令其上升。")])
    assert cli("--root", store.root, "validate").exit_code == 0
    result = cli("--root", store.root, "validate", "--strict")
    assert result.exit_code == 1
    assert "_seed_a.json:5: sentence-1: The reference lacks" in result.output


def test_validate_names_every_damaged_file_and_line(cli, store, write):
    store.add_seeded("a", [entry(), entry("term-2", "bond", "债券", domain="economic")])
    store.add_seeded("b", [entry()])
    write("bench/data/terms/c.json", "{\n,")
    write("bench/data/glossary.json", '{"terms":\n 3}')
    write("bench/prompts/short.txt", "{source_lang} {target_lang} {domain} {text}\n{txet}")
    write("bench/results/judgments/00/a.jsonl", '\n{"winner": "both"}\n')
    write("bench/results/model-outputs/a.jsonl", "<<<<<<< HEAD\n")
    write("bench/results/judgments/notes.json", "{}")
    result = cli("--root", store.root, "validate")
    assert result.exit_code == 1
    for said in (
        "_seed_a.json:12: term-2: Unknown domain 'economic'. Did you mean 'economics'?",
        "_seed_b.json:5: the id term-1 is also used at",
        *("c.json:2:", "glossary.json:1:", "short.txt: Prompt 'short', line 2"),
        *("00/a.jsonl:2:", "model-outputs/a.jsonl:1:", "notes.json: is not read"),
    ):
        assert said in result.output


def test_a_damaged_config_does_not_hide_the_rest(cli, store, write):
    write("bench/config.yaml", "domians: [a]")
    write("bench/data/terms/c.json", "[")
    output = cli("--root", store.root, "validate").output
    assert "config.yaml:1:" in output and "c.json:1:" in output


def test_validate_reads_the_suite(cli, store, write):
    write("bench/evals/test-cases/a.json", "{\n,")
    result = cli("--root", store.root, "validate")
    assert result.exit_code == 1 and "a.json:2:" in result.output


def test_stale_forms_fail_and_no_benchmark_is_a_mistake(cli, tmp_path):
    assert cli("--root", tmp_path, "validate").exit_code == 2
    cli("init", tmp_path, "--empty")
    assert cli("--root", tmp_path, "validate", "--strict").exit_code == 0
    (tmp_path / "config.yaml").write_text("domains: [law]")
    result = cli("--root", tmp_path, "validate")
    assert result.exit_code == 1 and "transjury forms" in result.output
