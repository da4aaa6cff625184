"""This repository is a benchmark too. UPDATE_EXPECTED=1 writes its files from the templates."""

import os
from pathlib import Path

import pytest

from transjury.setup.forms import wanted_forms
from transjury.setup.generated import is_edited, render
from transjury.setup.workflows import workflow_files
from transjury.store import Store
from transjury.store.files import write_text
from transjury.store.starter import starting_config

ROOT = Path(__file__).parents[2]


def renderings():
    yield ROOT / "config.yaml", render("config.yaml", config=starting_config())
    for name, text in workflow_files(Store(ROOT).config(), from_checkout=True).items():
        yield ROOT / name, text
    yield from wanted_forms(Store(ROOT)).items()


def test_our_config_forms_and_workflows_are_what_init_renders():
    for path, text in renderings():
        if os.environ.get("UPDATE_EXPECTED"):
            write_text(path, text)
        assert path.read_text(encoding="utf-8") == text, path


@pytest.mark.parametrize("name", ["term", "sentence", "paragraph"])
def test_our_forms_are_unedited(name):
    assert not is_edited(ROOT / ".github" / "ISSUE_TEMPLATE" / f"{name}.yml")
