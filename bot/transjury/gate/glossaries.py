"""Reading the glossary that `check --glossary` names."""

from pathlib import Path

from transjury.records.config import LanguagePair
from transjury.records.errors import UserError
from transjury.records.glossary import Glossary
from transjury.store.files import read_json, read_text
from transjury.store.glossary_source import parse_glossary
from transjury_scoring.glossary import Matcher


def read_matcher(path: Path, languages: LanguagePair) -> Matcher:
    """Read a benchmark's `data/glossary.json`, or a glossary whose keys are language codes."""
    try:
        glossary = read_json(path, Glossary)
    except UserError:
        glossary = Glossary()
    if not glossary.terms:
        glossary = parse_glossary(read_text(path), languages, str(path))
    terms = [(term.source, term.target) for term in glossary.terms]
    return Matcher(terms, languages.source, languages.target)
