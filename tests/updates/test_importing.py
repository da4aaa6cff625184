"""`import updates`, and the outputs of a system that updates."""

import json

import pytest

from tests.updates import texts as t

TAXES = "## Taxes\n\nA tax of $t$ lowers the income of every household in the country."
TAXES_ZH = "## 税收\n\n税率 $t$ 会降低全国每个家庭的收入。"
WAGES = "## Wages\n\nThe wage $w$ follows the demand for labour, with a delay of 3 years."
WAGES_ZH = "## 工资\n\n工资 $w$ 跟随劳动需求变化，滞后 3 年。"


@pytest.fixture
def folder(tmp_path):
    def write(name, *sections):
        (tmp_path / name).mkdir(exist_ok=True)
        content = "\ufeff" + t.text(*sections).replace("\n", "\r\n")
        (tmp_path / name / "a.md").write_bytes(content.encode())
        return tmp_path / name

    return write


@pytest.fixture
def run(store, cli):
    return lambda *words: cli("--root", store.root, *words).output


@pytest.fixture
def versions(folder):
    """Prices changed, Taxes was removed, and Wages is new."""
    old = folder("old", t.OLD, TAXES)
    return old, folder("new", WAGES, t.NEW), folder("zh", t.OLD_ZH, TAXES_ZH)


def stored(store):
    entries = store.entries().values()
    return {one.source: (one.old_source, one.old_translation, one.reference) for one in entries}


def test_changed_and_new_sections_become_entries_once(store, run, folder, versions):
    said = run("import", "updates", *versions)
    assert "New updates: 2" in said
    assert "Removed sections, which make no entry: a.md:12" in said
    assert "Nothing new" in run("import", "updates", *versions)
    run("import", "updates", *versions, "--references", folder("ref", WAGES_ZH, t.NEW_ZH))
    assert stored(store) == {t.NEW: (t.OLD, t.OLD_ZH, t.NEW_ZH), WAGES: ("", "", WAGES_ZH)}
    assert "rror" not in run("validate", "--strict").replace("0 errors", "")


def test_a_renamed_section_keeps_its_past_and_a_moved_one_is_no_entry(store, run, folder):
    renamed = TAXES.replace("## Taxes", "(tax)=\n## Taxation")
    rewrapped = WAGES.replace("labour, ", "labour,\n")
    folders = folder("old", TAXES, WAGES), folder("new", rewrapped, renamed)
    files = [path / "a.md" for path in (*folders, folder("zh", TAXES_ZH, WAGES_ZH))]
    run("import", "updates", *files)
    assert stored(store) == {renamed: (TAXES, TAXES_ZH, "")}


@pytest.mark.parametrize(
    ("order", "problem"),
    [((0, 2, 1), "The order is"), ((2, 1, 0), "wrong way round"), ((0, 0, 2), "given twice")],
)
def test_paths_in_the_wrong_order_import_nothing(store, run, versions, order, problem):
    assert problem in run("import", "updates", *(versions[place] for place in order))
    assert not store.entries()


def outputs(store):
    entries = store.entries()
    return {entries[output.entry].source: output.text for output in store.outputs}


def test_sections_are_cut_out_of_updated_documents(store, run, folder, versions):
    run("import", "updates", *versions)
    run("import", "outputs", folder("mine", WAGES_ZH, t.NEW_ZH), "--system", "mine")
    assert outputs(store) == {t.NEW: t.NEW_ZH, WAGES: WAGES_ZH}


def test_a_lost_section_is_an_empty_output(store, run, folder, versions):
    run("import", "updates", *versions)
    run("import", "outputs", folder("mine", t.NEW_ZH) / "a.md", "--system", "mine")
    assert outputs(store) == {t.NEW: t.NEW_ZH, WAGES: ""}


def test_a_sheet_answers_an_update(store, run, versions, tmp_path):
    run("import", "updates", *versions)
    sheet = tmp_path / "outputs.jsonl"
    sheet.write_text(json.dumps({"source": t.NEW, "translation": t.NEW_ZH}))
    run("import", "outputs", sheet, "--system", "mine")
    assert outputs(store) == {t.NEW: t.NEW_ZH}


def test_documents_and_updates_can_share_a_path(store, run, folder, versions):
    run("import", "updates", *versions)
    assert "New documents: 1" in run("import", "documents", versions[1])
    mine = folder("mine", WAGES_ZH, t.NEW_ZH)
    assert "--type update" in run("import", "outputs", mine, "--system", "mine")
    said = run("import", "outputs", mine, "--system", "mine", "--type", "update")
    assert "New outputs: 2" in said


def test_outputs_answer_an_earlier_version_that_was_imported_again(store, run, folder, versions):
    old, _, old_translation = versions
    run("import", "updates", *versions)
    run(
        "import",
        "updates",
        old,
        folder("newer", t.OLD, TAXES + " So $t$ matters."),
        old_translation,
    )
    run("import", "updates", *versions)
    assert "Nothing new" in run("import", "updates", *versions)
    run("import", "outputs", folder("mine", WAGES_ZH, t.NEW_ZH), "--system", "mine")
    assert outputs(store) == {t.NEW: t.NEW_ZH, WAGES: WAGES_ZH}
