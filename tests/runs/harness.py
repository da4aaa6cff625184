"""A small benchmark, and a model that knows its references."""

from tests.builders import NOW, entry
from transjury.git import Repository, git, scratch
from transjury.handlers.work import WorkerServices
from transjury.records.glossary import GlossaryTerm
from transjury.records.requests import Request
from transjury.store import Store
from transjury_providers import connect

_WORDS = {
    "inflation": "通货膨胀",
    "interest rate": "利率",
    "wage": "工资",
    "tax": "税收",
    "capital": "资本",
    "matrix": "矩阵",
    "vector": "向量",
    "variance": "方差",
    "derivative": "导数",
    "integral": "积分",
}
ENTRIES = [
    *(
        entry(f"term-{at}", source, reference, domain="economics" if at < 5 else "mathematics")
        for at, (source, reference) in enumerate(_WORDS.items())
    ),
    entry("sentence-1", "The wage $w_t$ rises with inflation.", "工资 $w_t$ 随通货膨胀上升。"),
    entry(
        "paragraph-1", "```{note}\nA tax lowers output.\n```", "```{note}\n税收会降低产出。\n```"
    ),
]
TERMS = (
    *(
        GlossaryTerm(source=source, target=_WORDS[source])
        for source in ("inflation", "wage", "tax")
    ),
    *(GlossaryTerm(source=f"filler number {n}", target=f"填充{n}") for n in range(200)),
)
PLAIN_PROMPT = "From {source_lang} to {target_lang}.\n\nSubject: {domain}\n{text}\n"


def translate(asked):
    known = (each.reference for each in ENTRIES if asked.text.endswith(f"\n{each.source}"))
    return next(known, "译文")


def configure(store, lines):
    store.config_path.write_text(f"{store.config_path.read_text()}{lines}\n")


def write_prompt(store, name, text):
    store.prompts_folder.mkdir(exist_ok=True)
    (store.prompts_folder / f"{name}.txt").write_bytes(text.encode())


def add_terms(store, count):
    store.add_seeded("many", [entry(f"term-x{n}", f"word {n}", f"词{n}") for n in range(count)])


def spent(store):
    return sum(spend.dollars for spend in store.spending)


class Project:
    """A benchmark with a bare remote. Each job gets a fresh clone, as on Actions."""

    def __init__(self, store, server):
        self.store, self.server = store, server
        self.remote = store.root.parent / "remote.git"
        self.repository = scratch.start(store.root, self.remote)
        self.said, self.wakes, self.jobs = [], 0, 0

    def request(self, words, id="1", command="benchmark", **fields):
        request = Request(id=id, command=command, words=words, at=NOW, **fields)
        self.repository.publish("Accept", lambda: self.store.requests.add(id, [request]))

    def job(self, holder="run-1", **fields):
        self.jobs += 1
        root = self.remote.with_name(f"job-{self.jobs}")
        git(self.remote.parent, "clone", "-q", str(self.remote), str(root))
        environ = fields.pop("environ", self.server.environ)
        defaults = {
            "repository": Repository(root),
            "connect": lambda model: connect(model, environ),
            "environ": environ,
            "now": lambda: NOW,
            "say": self.said.append,
            "holder": holder,
            "finished": lambda holder: False,
            "wake_sync": self._wake,
        }
        return WorkerServices(**defaults | fields)

    def pushed(self) -> Store:
        self.repository.pull()
        return self.store

    def report(self, id="1"):
        return self.pushed().latest_report(id)

    def refuse_pushes(self, when="true"):
        """Make the remote reject a push to main for which this shell test holds."""
        hook = self.remote / "hooks" / "update"
        hook.write_text(f'#!/bin/sh\n! {{ [ "$1" = refs/heads/main ] && {when}; }}\n')
        hook.chmod(0o755)
        return hook

    def _wake(self):
        self.wakes += 1
