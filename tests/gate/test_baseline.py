import json

import pytest

EN = ["# Growth", "Capital is $k_t$ today.", "Prices rose.", "Later, $k_t$ falls."]
ZH = ["# 增长", "今天的资本是 $k$。", "物价上涨了。", "之后 $k_t$ 下降。"]
BROKEN_TOO = "之后 $k$ 下降。"
GATE = "en zh --baseline known.jsonl"


def pages(source, translation, name="a.md"):
    return {f"en/{name}": "\n\n".join(source), f"zh/{name}": "\n\n".join(translation)}


def places(result):
    return [line.split(": ")[0] for line in result.output.splitlines() if line.startswith("zh/")]


@pytest.fixture
def gate(check):
    assert check(f"{GATE} --update-baseline", pages(EN, ZH)).exit_code == 0
    return lambda files, more="": check(f"{GATE} {more}", files)


@pytest.mark.parametrize(
    ("source", "translation"),
    [
        (["Hello there.", *EN], ["你们好。", *ZH]),
        ([EN[0], EN[2], EN[1], EN[3]], [ZH[0], ZH[2], ZH[1], ZH[3]]),
        (EN, [ZH[0], "资本\r\n现在是 $k$。", *ZH[2:]]),
        ([EN[0], "Today, capital is $k_t$.", *EN[2:]], ZH),
        ([EN[0], "Capital is $K_t$ today.", *EN[2:]], ZH),
    ],
)
def test_a_finding_survives_moves_and_edits(gate, source, translation):
    result = gate(pages(source, translation))
    assert (result.exit_code, places(result)) == (0, [])
    assert result.output.endswith("No new faults in 1 file.\n")


@pytest.mark.parametrize(
    ("files", "new"),
    [
        (pages(EN, [*ZH[:3], BROKEN_TOO]), "zh/a.md:7"),
        (pages(EN, [ZH[0], "今天的资本是 $k_t$。", ZH[2], BROKEN_TOO]), "zh/a.md:7"),
        (pages([EN[1], *EN], [ZH[1], *ZH]), "zh/a.md:1"),
        (pages(EN, ZH, "b.md"), "zh/b.md:3"),
        (pages(EN, [ZH[0], "今天的资本是 $z$。", *ZH[2:]]), "zh/a.md:3"),
    ],
)
def test_a_fault_in_a_new_place_is_new(gate, files, new):
    result = gate(files)
    assert (result.exit_code, places(result)) == (1, [new])


def test_an_update_without_the_glossary_keeps_its_accepted_findings(gate):
    glossary = {"g.json": '{"terms": [{"en": "prices", "zh-cn": "价格"}]}'}
    assert places(gate(glossary, "--glossary g.json")) == ["zh/a.md:5"]
    gate({}, "--glossary g.json --accept zh/a.md:5")
    assert "not found again" not in gate({}).output
    gate({}, "--update-baseline")
    assert gate({}, "--glossary g.json").exit_code == 0


def test_findings_are_accepted_singly(gate):
    files = pages(EN, [*ZH[:3], BROKEN_TOO]) | pages(EN, ZH, "b.md")
    assert gate(files, "--accept zh/a.md:7").output == "Accepted 1 finding in known.jsonl.\n"
    assert places(gate({})) == ["zh/b.md:3"]
    assert "no new finding at zh/a.md:7" in gate({}, "--accept zh/a.md:7").output


def test_an_update_drops_what_was_mended_and_keeps_other_files(gate, check, tmp_path):
    gate(pages(EN, ZH, "deep/b.md"), "--update-baseline")
    assert check(f"en/deep/b.md {tmp_path}/zh/deep/b.md --baseline known.jsonl").exit_code == 0
    mended = pages(EN, [ZH[0], "今天的资本是 $k_t$。", *ZH[2:]])
    assert "not found again: 1 finding" in gate(mended).output
    check("en/a.md zh/a.md --baseline known.jsonl --update-baseline")
    assert json.loads((tmp_path / "known.jsonl").read_text("utf-8"))["file"] == "deep/b.md"


def test_a_string_is_known_by_its_key(check):
    source = {"a": "Hello {name}", "b": "Hello {name}"}
    files = {"en.json": json.dumps(source), "fr.json": '{"a": "Salut", "b": "Salut {name}"}'}
    words = "en.json fr.json --baseline known.jsonl"
    check(f"{words} --update-baseline", files)
    assert check(words, {"fr.json": '{"b": "Salut {name}",\n"a": "Bonjour"}'}).exit_code == 0
    assert check(words, {"fr.json": '{"a": "Salut {name}", "b": "Salut"}'}).exit_code == 1


def test_rows_can_have_a_baseline(check):
    files = {"rows.jsonl": json.dumps({"id": 1, "source": EN[1], "translation": ZH[1]})}
    check("--jsonl rows.jsonl --baseline known.jsonl --update-baseline", files)
    assert json.loads(check("--jsonl rows.jsonl --baseline known.jsonl").output)["ok"]


def test_a_missing_or_wrong_baseline_is_a_mistake(check, tmp_path):
    assert "no baseline known.jsonl" in check(GATE, pages(EN, ZH)).output
    assert check("en zh --update-baseline").exit_code == 2
    result = check("en zh --baseline en/a.md --update-baseline")
    assert result.exit_code == 2 and "en/a.md:1" in result.output
    assert (tmp_path / "en/a.md").read_text().startswith("# Growth")
