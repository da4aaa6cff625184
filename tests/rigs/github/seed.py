"""A small benchmark to host on the loopback GitHub, and what its users send."""

import yaml

from tests.builders import add_system, entry
from transjury.git import scratch
from transjury.records.entry_types import FORMS
from transjury.store import Store


def host(folder, entries=6, files=None, **voting):
    """Push terms that two systems have translated to a new bare remote, and return its path."""
    store = Store(root := folder / "first")
    config = {"domains": ["economics"], "voting": {"second_voter_share": 0} | voting}
    for name, text in ({"config.yaml": yaml.safe_dump(config)} | (files or {})).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    terms = [entry(f"term-s{n}", f"index {n}", f"指数{n}") for n in range(entries)]
    store.add_seeded("terms", terms)
    for name, word in (("alpha:default", "指标"), ("beta:default", "索引")):
        add_system(store, name, [(term, f"{word}{n}") for n, term in enumerate(terms)])
    scratch.start(root, folder / "remote.git")
    return folder / "remote.git"


def term_form(source, reference, domain="economics"):
    """The body that GitHub makes from the form."""
    values = {"source": source, "reference": reference, "domain": domain, "difficulty": "basic"}
    fields = ((field.label, values.get(field.id) or "_No response_") for field in FORMS["term"])
    return "\r\n\r\n".join(f"### {label}\r\n\r\n{value}" for label, value in fields)
