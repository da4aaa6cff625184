"""Copying the starter suite, with its cases set to the benchmark's language."""

import json
from pathlib import Path
from shutil import copytree, ignore_patterns

from transjury.records.config import LanguagePair
from transjury.store.files import read_text, write_text
from transjury_scoring.languages import language


def copy_starter_suite(starter: Path, folder: Path, pair: LanguagePair) -> None:
    """Copy the suite. Its inputs are English, so the cases translate into the other language."""
    copytree(starter, folder, ignore=ignore_patterns("results"))
    is_into_english = pair.target.casefold().partition("-")[0] == "en"
    target = pair.source if is_into_english else pair.target
    for path in (folder / "test-cases").glob("*.json"):
        _set_target(path, target)


def _set_target(path: Path, code: str) -> None:
    """Make a case translate into another language. Its references are then of no use."""
    case = json.loads(read_text(path))
    old_name = language(case["inputs"][0]["targetLanguage"]).name
    new_name = language(code).name
    if new_name == old_name:
        return
    config = case["config"]
    config["systemInstruction"] = config["systemInstruction"].replace(old_name, new_name)
    for each in case["inputs"]:
        each["targetLanguage"] = code
        del each["expectedTranscription"]
    case["metadata"]["provenance"] = "The text is model-written."
    write_text(path, json.dumps(case, ensure_ascii=False, indent=2) + "\n")
