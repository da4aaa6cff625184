import json
import shutil
from collections import Counter

import pytest

from transjury.analysis.check_rules import rules_for
from transjury.bundled import bundled
from transjury.dataset.entry_checks import objections
from transjury.records.config import Config
from transjury.records.entries import duplicate_key, id_from_content
from transjury.store import Store
from transjury.store.glossary_source import refresh_glossary
from transjury_scoring import checks, documents

STORE = Store(bundled("data").parent)
CONFIG = Config()


@pytest.fixture(scope="module")
def starter():
    return {e.id: e for e in STORE.entries().values() if e.origin == "starter set"}


def test_the_starter_set_is_whole_and_says_who_wrote_it(starter):
    entries = starter.values()
    assert Counter(e.type for e in entries) == {"term": 300, "sentence": 80, "paragraph": 30}
    assert len({e.domain for e in entries}) == 15
    assert all(e.model_written and e.id == id_from_content(e.type, e.source) for e in entries)


def test_most_paragraphs_have_a_fence_to_break(starter):
    paragraphs = [documents.parse(e.source) for e in starter.values() if e.type == "paragraph"]
    assert sum(any(block.fence for block in blocks) for blocks in paragraphs) >= 20


def test_every_reference_passes_the_checks(starter):
    assert [(e.id, found) for e in starter.values() if (found := objections(e, CONFIG))] == []


def test_the_glossary_leaves_out_a_third_of_the_terms(starter):
    listed = {duplicate_key(term.source) for term in STORE.glossary().terms}
    terms = {duplicate_key(e.source) for e in starter.values() if e.type == "term"}
    assert len(terms - listed) >= len(terms) / 3


def test_the_snapshot_is_of_the_editable_glossary(store):
    snapshot = STORE.glossary()
    shutil.copytree(STORE.root / "data", store.root / "data", dirs_exist_ok=True)
    store.config_path.write_text(f"glossary_path: {snapshot.origin}\n")
    assert refresh_glossary(store) == snapshot


def test_only_the_hasty_demo_system_has_faults(starter):
    path = bundled("templates") / "demo" / "translations.json"
    rules = rules_for(CONFIG.language_pair, CONFIG.checks)
    faults = {
        name: {
            finding.kind
            for entry_id, text in texts.items()
            for finding in checks.check(starter[entry_id].source, text, rules).findings
        }
        for name, texts in json.loads(path.read_bytes())["systems"].items()
    }
    assert faults["careful"] == faults["literal"] == set()
    assert {"math", "code", "commentary"} <= faults["hasty"]
