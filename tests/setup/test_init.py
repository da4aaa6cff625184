import re

import pytest
import yaml

from tests.files import contents, replace
from transjury.parsing.forms import form_type
from transjury.records.entry_types import FORMS
from transjury.setup.generated import stamped
from transjury.setup.refresh import stale_forms
from transjury.store import Store
from transjury.suites.folder import Suite

URL, COMMIT = "https://example.org/team/transjury", "c0ffee12" * 5
SOURCE = ".github/transjury/source.txt"


@pytest.fixture
def root(tmp_path, cli):
    cli("init", tmp_path / "new", "--empty", "--install-from", f"{URL}@{COMMIT}")
    return tmp_path / "new"


def form(root, name="term"):
    return root / ".github" / "ISSUE_TEMPLATE" / f"{name}.yml"


def domain_options(path):
    fields = yaml.safe_load(path.read_text(encoding="utf-8"))["body"]
    return next(field["attributes"]["options"] for field in fields if field.get("id") == "domain")


def test_a_new_benchmark_has_the_starter_set_and_is_valid(tmp_path, cli):
    assert "model-written" in cli("init", tmp_path).output
    store = Store(tmp_path)
    assert len(store.entries()) >= 410
    assert store.glossary().origin == store.config().glossary_path
    assert {"default", "action-new"} < set(store.prompt_names())
    assert not store.results_folder.exists()
    assert cli("--root", tmp_path, "validate", "--strict").exit_code == 0


def test_another_language_pair_gets_nothing_chinese(tmp_path, cli):
    cli("init", tmp_path, "--source", "DE", "--target", "no")
    store = Store(tmp_path)
    assert dict(store.config().language_pair) == {"source": "de", "target": "no"}
    assert (store.entries(), store.config().glossary_path) == ({}, None)
    assert store.config().domains == ("general",)
    for path in (store.config_path, form(tmp_path), *store.prompts_folder.iterdir()):
        assert "econom" not in path.read_text(encoding="utf-8").lower()
    for path in (form(tmp_path), tmp_path / "README.md"):
        assert "German" in path.read_text(encoding="utf-8")
        assert not re.search("Chinese|English", path.read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        (["--target", "French"], "not a language code"),
        (["--target", "en"], "both 'en'"),
        (["--install-from", "transjury"], "takes a git URL"),
        (["--install-from", f"{URL}@main"], "40-digit commit"),
    ],
)
def test_a_bad_option_writes_nothing(tmp_path, cli, options, problem):
    assert problem in cli("init", tmp_path, *options).output
    assert not contents(tmp_path)


def test_a_second_init_keeps_every_edit_and_deletion(root, cli):
    for name in ("config.yaml", "README.md", "prompts/default.txt", ".github/workflows/sync.yml"):
        with (root / name).open("a") as file:
            file.write("# mine\n")
    replace(form(root), "Add a term", "Suggest a term")
    (root / "prompts/academic.txt").unlink()
    before = contents(root)
    assert "Nothing to write" in cli("init", root).output
    assert "another language_pair" in cli("init", root, "--target", "fr").output
    assert contents(root) == before


def test_an_existing_repository_keeps_its_readme_and_ignores(tmp_path, cli):
    (tmp_path / "readme.rst").write_text("Ours")
    (tmp_path / ".gitignore").write_text("*.log\nsite/")
    cli("init", tmp_path, "--empty")
    assert not (tmp_path / "README.md").exists()
    ignored = (tmp_path / ".gitignore").read_text().split()
    assert ignored == [
        "*.log",
        "site/",
        ".env",
        "/evals/results/",
        "/glossary-review.*",
        "/results/.journal/",
    ]


def test_an_upgrade_renews_only_what_is_unedited(root, cli):
    sync, work = (root / ".github" / "workflows" / name for name in ("sync.yml", "work.yml"))
    current = sync.read_text()
    sync.write_text(stamped("name: an older release's\n"))
    replace(work, "330", "60")
    output = cli("init", root, "--upgrade", "--install-from", f"{URL}@{'a' * 40}").output
    assert (root / SOURCE).read_text() == f"git+{URL}@{'a' * 40}\n"
    assert sync.read_text() == current
    assert f"Kept {work}" in output
    assert "timeout-minutes: 60" in work.read_text()


def test_the_commented_settings_are_valid_and_name_their_secret(root, cli):
    config = root / "config.yaml"
    config.write_text(re.sub(r"(?m)^# (?=\w+:$| )", "", config.read_text()))
    work = root / ".github/workflows/work.yml"
    assert stale_forms(Store(root)) == [work]
    cli("--root", root, "forms")
    jobs = yaml.safe_load(work.read_text())["jobs"]
    for job in (jobs["work"], jobs["shard"], jobs["finish"]):
        assert job["steps"][-1]["env"]["HOSTED_API_KEY"] == "${{ secrets.HOSTED_API_KEY }}"
    assert "Nothing to write" in cli("init", root, "--install-from", f"{URL}@{COMMIT}").output


@pytest.mark.parametrize("name", FORMS)
def test_the_bot_recognises_each_form(root, name):
    written = yaml.safe_load(form(root, name).read_text(encoding="utf-8"))
    fields = [field["attributes"] for field in written["body"] if field["type"] != "markdown"]
    assert [field["label"] for field in fields] == [field.label for field in FORMS[name]]
    assert form_type(f"### {fields[0]['label']}\n\nx") == name
    assert written["labels"] == ["entry"]
    assert not any("render" in field for field in fields)


def test_forms_follow_the_config_and_an_edited_one_keeps_its_wording(root, cli):
    replace(form(root), "The subject it belongs to.", "所属领域")
    (root / "config.yaml").write_text("domains: ['yes', '2024', 'a: b #c', 法律]", encoding="utf-8")
    assert len(stale_forms(Store(root))) == 3
    cli("--root", root, "forms")
    assert stale_forms(Store(root)) == []
    for name in FORMS:
        assert domain_options(form(root, name)) == ["yes", "2024", "a: b #c", "法律"]
    assert "所属领域" in form(root).read_text(encoding="utf-8")


def test_a_form_with_an_earlier_releases_wording_is_valid_until_it_is_renewed(root, cli):
    current = form(root).read_text(encoding="utf-8")
    earlier = current.partition("\n")[2].replace("The subject it belongs to.", "Its subject.")
    form(root).write_text(stamped(earlier), encoding="utf-8")
    assert stale_forms(Store(root)) == []
    cli("--root", root, "forms")
    assert form(root).read_text(encoding="utf-8") == current


def test_a_form_that_the_bot_could_not_read_is_reported(root, cli):
    replace(form(root), "label: Source term", "label: Term")
    before = contents(root)
    assert "no field has the label 'Source term'" in cli("--root", root, "forms").output
    assert contents(root) == before


def test_a_glossary_review_leaves_nothing_to_commit(cli, tmp_path):
    cli("init", tmp_path, "--empty")
    cli("--root", tmp_path, "glossary", "review")
    assert (tmp_path / "glossary-review.md").exists()
    assert "/glossary-review.*" in (tmp_path / ".gitignore").read_text().split()


@pytest.mark.parametrize("pair", [("--target", "fr"), ("--source", "fr", "--target", "en")])
def test_the_starter_suite_is_in_the_benchmarks_language(pair, cli, tmp_path):
    assert cli("init", tmp_path, *pair).exit_code == 0
    cases = Suite(tmp_path / "evals").cases
    assert len(cases) == 4
    for case in cases:
        assert "into French" in case.config.system_instruction
        assert {each.target_language for each in case.inputs} == {"fr"}
        assert case.model_dump_json().isascii()
    assert cli("--root", tmp_path, "eval", "validate").exit_code == 0
