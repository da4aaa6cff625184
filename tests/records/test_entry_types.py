"""A new entry type is one row in the table, and nothing else needs an edit."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import transjury
from transjury.bundled import bundled
from transjury.records.errors import DamagedFileError

NEW_ROWS = """_TABLE = (
    TypeRules(name="poem", max_length=60),
    TypeRules(name="caption", max_length=300, default_target=7, has_form=True),
"""
# One process runs all the commands, because each start takes a while.
RUN_COMMANDS = """
import json, sys
from click.testing import CliRunner
from transjury.cli import main

commands = json.loads(sys.argv[1])
results = {name: CliRunner().invoke(main, line.split(), catch_exceptions=False)
           for name, line in commands.items()}
print(json.dumps({name: [result.exit_code, result.stdout or result.output]
                  for name, result in results.items()}))
"""
COMMANDS = {
    "entries": "import entries poems.csv --type poem",
    "too long": "import entries long.csv --type poem",
    "outputs": "import outputs outputs.csv --system first",
    "forms": "forms",
    "benchmark": "benchmark model=copy type=poems",
    "validate": "validate --strict",
    "stats": "stats",
    "stats as JSON": "stats --json",
    "ratings": "ratings",
    "review": "glossary review",
    "site": "site --out site",
}


@pytest.fixture
def package_with_new_types(tmp_path):
    """A copy of the package whose table has two more rows. Returns the folder to import from."""
    package = tmp_path / "source" / "transjury"
    shutil.copytree(Path(transjury.__file__).parent, package)
    for name in ("templates", "prompts", "data"):
        shutil.copytree(bundled(name), package / "_bundled" / name, dirs_exist_ok=True)
    table = package / "records" / "entry_types.py"
    text = table.read_text(encoding="utf-8")
    table.write_text(text.replace("_TABLE = (\n", NEW_ROWS, 1), encoding="utf-8")
    return package.parent


def test_a_new_row_is_enough_for_every_command(store, package_with_new_types):
    files = {
        "config.yaml": "domains: [verse]\ntargets: {poems: 4}\n",
        "poems.csv": "id,source,reference\np1,The moon is bright tonight.,今夜月色明亮。\n",
        "long.csv": f"source,reference\n{'moon ' * 20},月\n",
        "outputs.csv": "id,translation,cost\np1,今晚的月亮很亮。,0.01\n",
    }
    for name, text in files.items():
        (store.root / name).write_text(text, encoding="utf-8")
    done = subprocess.run(
        [sys.executable, "-c", RUN_COMMANDS, json.dumps(COMMANDS)],
        cwd=store.root,
        env=os.environ | {"PYTHONPATH": str(package_with_new_types)},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    results = json.loads(done.stdout)

    failed = {name: output for name, (code, output) in results.items() if code != 0}
    assert list(failed) == ["too long"]
    assert "the limit is 60" in failed["too long"]
    assert "New poems: 1" in results["entries"][1]
    assert (store.root / "data" / "poems" / "_seed_imported.json").exists()
    assert len(list(store.outputs)) == 2
    types = json.loads(results["stats as JSON"][1])["coverage"]["types"]
    assert types["poem"] == {"count": 1, "target": 4}
    assert types["caption"] == {"count": 0, "target": 7}
    forms = {path.stem for path in (store.root / ".github" / "ISSUE_TEMPLATE").iterdir()}
    assert "caption" in forms
    assert "poem" not in forms


def test_a_type_that_is_not_in_the_table_is_refused(store):
    fields = {"id": "p1", "type": "poem", "source": "Moon", "reference": "月", "domain": "verse"}
    path = store.entry_path("term", "p1")
    path.parent.mkdir(parents=True)
    path.write_text(json.dumps({"entries": [fields]}))
    with pytest.raises(DamagedFileError, match="the type is one of term, sentence, paragraph"):
        store.entries()
