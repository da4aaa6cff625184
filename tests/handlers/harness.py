"""A benchmark with a real bare remote, the in-memory tracker and a clock that tests move."""

import random
import shutil
from datetime import timedelta

import yaml

from tests.builders import NOW, add_system, entry
from transjury.git import Repository, git, scratch
from transjury.github import Writer
from transjury.github.local import LocalTracker
from transjury.handlers.services import Services
from transjury.handlers.sync import sync
from transjury.parsing.markers import marker_of
from transjury.records.issues import Account
from transjury.store import Store

WRITES = {name for name in vars(Writer) if not name.startswith("_")}
SYSTEMS = ("zebra-large:plain", "walrus-mini:plain")


def account(number, login=None, days_old=400, **fields):
    created = NOW - timedelta(days=days_old)
    return Account(id=number, login=login or f"user{number}", created=created, **fields)


OWNER, ANA, BO = account(1, "owner"), account(2, "ana"), account(3, "bo")
NEWCOMER = account(4, "newcomer", days_old=2)


class Watched:
    """The tracker as the bot sees it. `before` and `after` hooks inject faults by method name."""

    def __init__(self, tracker):
        self._tracker = tracker
        self.url = tracker.url
        self.calls, self.before, self.after = [], {}, {}

    def __getattr__(self, name):
        def call(*args, **options):
            self.calls.append(name)
            self.before.get(name, _nothing)(*args)
            result = getattr(self._tracker, name)(*args, **options)
            self.after.get(name, _nothing)(*args)
            return result

        return call

    @property
    def writes(self):
        return [name for name in self.calls if name in WRITES]


def _nothing(*args):
    pass


def raises(error, times=None):
    left = [times]

    def hook(*args):
        if left[0] != 0:
            left[0] = None if times is None else left[0] - 1
            raise error

    return hook


class Bench:
    def __init__(self, folder, entries=3, systems=SYSTEMS, **voting):
        self.folder, self.time = folder, NOW
        self.store = Store(folder / "bench")
        self.remote = folder / "remote.git"
        self.store.prompts_folder.mkdir(parents=True)
        prompt = "From {source_lang} to {target_lang}, about {domain}: {text}"
        (self.store.prompts_folder / "plain.txt").write_text(prompt)
        self.settings = {"domains": ["economics", "mathematics"], "voting": {}}
        self._configure(voting={"open_pairs": 1, "second_voter_share": 0} | voting)
        made = [entry(f"term-{n}", f"price index {n}", f"参考指数{n}") for n in range(entries)]
        self.store.add_seeded("test", made)
        for name, word in zip(systems, ("物价", "价格", "价钱"), strict=False):
            add_system(self.store, name, [(e, f"{word}指数{e.id[5:]}") for e in made])
        self.repository = scratch.start(self.store.root, self.remote)
        self.github = LocalTracker(lambda: self.time, writers=[OWNER.login])
        self.tracker = Watched(self.github)
        self.rng, self.log = random.Random(1), []

    def services(self, **changes):
        parts = dict.fromkeys(("reader", "writer", "pulls"), self.tracker)
        parts |= {"now": lambda: self.time, "sleep": lambda seconds: self.wait(seconds=seconds)}
        parts |= {"rng": self.rng, "say": self.log.append, "holder": "run"}
        return Services(**{"repository": self.repository, **parts, **changes})

    def attempt(self, **changes):
        self.wait(seconds=1)
        self.tracker.calls.clear()
        return sync(self.services(**changes))

    def sync(self):
        """A pass that must succeed, and leave nothing for a second one to write."""
        outcome = self.attempt()
        assert (outcome.failures, outcome.postponed) == ([], "")
        writes, head = self.tracker.writes, self.repository.head()
        again = self.attempt()
        assert (again.failures, again.changed, self.tracker.writes) == ([], False, [])
        assert self.repository.head() == head == git(self.remote, "rev-parse", "main")
        return writes

    def wait(self, **span):
        self.time += timedelta(**span)

    def count(self):
        self.wait(minutes=61)
        return self.sync()

    def push(self, change):
        """Commit as a maintainer would."""
        change()
        git(self.store.root, "add", "--all")
        git(self.store.root, "commit", "-q", "-m", "A maintainer's change")
        git(self.store.root, "push", "-q", "origin", "main")

    def configure(self, **sections):
        self.push(lambda: self._configure(**sections))

    def fresh_runner(self):
        shutil.rmtree(self.store.root)
        git(self.folder, "clone", "-q", str(self.remote), str(self.store.root))
        self.repository = Repository(self.store.root)

    def issues(self, kind, *, open=True):
        ours = (i for i in self.github.issues.values() if (marker_of(i) or " ")[0] == kind)
        return [issue for issue in ours if open is None or issue.open == open]

    def pair(self):
        """The number of the oldest open judging issue."""
        if not self.issues("pair"):
            self.sync()
        return self.issues("pair")[0].number

    def replies(self, number):
        return [c.body.partition("\n")[2] for c in self.github.issues[number].comments if c.ours]

    def ask(self, text, by=ANA, on=None):
        """Comment, run a pass, and return the bot's new comments there."""
        on = on or self.github.create_issue("Question", "", [], by=by)
        earlier = len(self.replies(on))
        self.github.comment(on, text, by=by)
        self.sync()
        return "\n".join(self.replies(on)[earlier:])

    def votes(self):
        return sorted((vote.voter.login, vote.winner) for vote in self.store.judgments)

    def _configure(self, **sections):
        for name, values in sections.items():
            self.settings[name] = self.settings.get(name, {}) | values
        self.store.config_path.write_text(yaml.safe_dump(self.settings))


def form(kind="term", source="inflation", reference="通货膨胀", **others):
    fields = {f"Source {kind}": source, "Reference translation": reference}
    if kind == "term":
        fields |= {"Accepted alternatives": "_No response_", "Context sentence": "_No response_"}
    fields |= {"Domain": "economics", "Difficulty": "basic", "Where it comes from": "_No response_"}
    fields |= {label.replace("_", " "): value for label, value in others.items()}
    return "\n\n".join(f"### {label}\n\n{value}" for label, value in fields.items())
