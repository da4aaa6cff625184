"""The manual's links, commands and examples hold for the product as it is."""

import json
import re
from dataclasses import fields
from pathlib import Path

import pytest

from tests.builders import entry
from transjury.analysis.verdict import Verdict
from transjury.cli import COMMANDS
from transjury.parsing.commands import NAMES, find_commands
from transjury.parsing.exercise_answers import parse_answers, parse_why
from transjury.parsing.votes import parse_vote
from transjury.records.config import Config
from transjury.records.entries import EntryFile
from transjury.runs.options import parse_benchmark
from transjury.setup.init import init

ROOT = Path(__file__).parents[1]
_PATHS = (ROOT / "README.md", ROOT / "CHANGELOG.md", *(ROOT / "docs").glob("*.md"))
PAGES = {path: path.read_text() for path in _PATHS}
pages = pytest.mark.parametrize("page", sorted(PAGES), ids=lambda path: path.name)


def manual(name):
    return PAGES[ROOT / "docs" / f"{name}.md"]


def examples(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def anchors(text):
    headings = re.findall(r"^#+ (.*)", text, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pages
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", PAGES[page], flags=re.DOTALL)
    for link in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', prose):
        name, _, anchor = link.partition("#")
        target = (page.parent / name).resolve() if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target.read_text()), link


def test_the_readme_links_every_page():
    for page in (ROOT / "docs").glob("*.md"):
        assert f"(docs/{page.name}" in PAGES[ROOT / "README.md"]


def test_every_command_and_key_is_listed():
    for name in (*COMMANDS, *(f"/{name}" for name in NAMES)):
        assert f"`{name}" in manual("commands")
    for field in fields(Verdict):
        assert f"`{field.name}`" in manual("commands")
    schema = Config.model_json_schema()
    for part in (schema, *schema["$defs"].values()):
        for key in part.get("properties", ()):
            assert re.search(rf"[`.]{key}[`.]", manual("configuration")), key


@pytest.mark.parametrize("name", ["configuration", "runs", "translators", "checks", "voting"])
def test_config_examples_load(store, name):
    found = [text for text in examples(manual(name), "yaml") if "run:" not in text]
    assert found
    for text in found:
        store.config_path.write_text(text)
        assert store.config() != Config()


def test_benchmark_examples_are_accepted(store):
    store.config_path.unlink()
    init(store.root)
    typed = re.findall(r"(?:/|transjury )benchmark (model=\w[\w=, -]*)", "".join(PAGES.values()))
    assert len(typed) > 3
    for words in typed:
        assert parse_benchmark(words, store).entries


@pytest.mark.parametrize("name", ["contributing", "contributing.zh"])
def test_volunteers_examples_are_understood(name):
    votes, answers, why = examples(manual(name), "text")
    vote, suggestion = find_commands(votes)
    assert (parse_vote(vote.words).accuracy, suggestion.name) == ((5, 3), "suggest")
    assert [a.confidence for a in parse_answers(answers, ["one", "two"])] == [5, 3]
    assert parse_why(find_commands(why)[0].words)[:2] == (2, "technical")


def test_the_entry_example_is_an_entry():
    [text] = examples(manual("formats"), "json")
    assert EntryFile(**json.loads(text)).entries[0].reference == entry().reference
