"""One repository's issues, people, settings and bare remote, and the things people do to them."""

import re
import threading
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from transjury.git import git


@dataclass(frozen=True)
class User:
    id: int
    login: str
    created: datetime = datetime(2018, 7, 30, tzinfo=UTC)
    bot: bool = False


ACTIONS = User(41898282, "github-actions[bot]", bot=True)
GHOST = User(10137, "ghost")


@dataclass
class Reaction:
    user: User | None
    emoji: str
    created: datetime


@dataclass
class Comment:
    id: int
    issue: int
    user: User | None
    body: str
    created: datetime
    edited: datetime | None = None
    editor: User | None = None
    hidden: bool = False
    reactions: list = field(default_factory=list)

    @property
    def updated(self):
        return self.edited or self.created


@dataclass
class Issue:
    """A pull request is an issue with a `head` branch."""

    number: int
    user: User | None
    title: str
    body: str | None
    created: datetime
    updated: datetime
    labels: list = field(default_factory=list)
    open: bool = True
    reason: str | None = None
    locked: bool = False
    head: str | None = None
    reactions: list = field(default_factory=list)
    comments: list = field(default_factory=list)


class Repository:
    name = "example/benchmark"
    url = f"https://github.com/{name}"

    def __init__(self, remote=None):
        self.remote = remote
        self.lock = threading.RLock()
        self.ahead = timedelta()  # of the real clock
        self.users = {ACTIONS.login: ACTIONS}
        self.roles = {}
        self.issues = {}
        self.deleted = set()
        self.labels = set()
        self.dispatched = []
        self.runs = {}  # id: status
        self.conclusions = {}  # by run id; a completed run that has none succeeded
        self.latest_runs = {}  # workflow file: (run id, when it was created)
        files = ("sync.yml", "work.yml", "schedule.yml", "pages.yml")
        self.workflows = dict.fromkeys(files, "active")
        self.about = {}  # more fields of the repository, such as `private`
        self.issue_policy = "ALL"
        self.workflow_policies = []
        self.has_issues = self.actions_enabled = self.actions_may_open_pulls = True
        self.names_reacting_bots = True  # GitHub's schema lets their user be null
        self.pages = "workflow"
        self.pages_are_public = True
        self.protection = {}
        self.rules = []
        self.secrets = set()
        self.variables = {}
        self._numbers = count(1)
        self._ids = count(5_000_000_000)  # past 32 bits, as GitHub's comment ids are

    def now(self):
        return (datetime.now(UTC) + self.ahead).replace(microsecond=0)

    def wait(self, seconds=0, **span):
        with self.lock:
            self.ahead += timedelta(seconds=seconds, **span)

    def user(self, login, role=None, days_old=400, bot=False):
        """`role` is admin, write or read; without one the person is an outsider."""
        created = self.now() - timedelta(days=days_old)
        self.users[login] = User(20_000 + len(self.users), login, created, bot)
        if role:
            self.roles[login] = role
        return self.users[login]

    def open_issue(self, user, title="A title", body=None, labels=(), head=None):
        with self.lock:
            number, now = next(self._numbers), self.now()
            self.issues[number] = Issue(number, user, title, body, now, now, [*labels], head=head)
            return self.issues[number]

    def edit(self, issue, **changes):
        with self.lock:
            vars(issue).update(changes, updated=self.now())

    def delete(self, issue):
        with self.lock:
            self.deleted.add(self.issues.pop(issue.number).number)

    def comment(self, user, issue, body):
        with self.lock:
            issue.comments.append(Comment(next(self._ids), issue.number, user, body, self.now()))
            self.edit(issue)
            return issue.comments[-1]

    def edit_comment(self, user, comment, body):
        with self.lock:
            vars(comment).update(body=body, editor=user, edited=self.now())

    def delete_comment(self, comment):
        """Like a reaction, this leaves the issue's `updated` alone."""
        with self.lock:
            self.issues[comment.issue].comments.remove(comment)

    def react(self, user, post, emoji):
        """False if that reaction was there already."""
        with self.lock:
            if user and any((each.user, each.emoji) == (user, emoji) for each in post.reactions):
                return False
            post.reactions.append(Reaction(user, emoji, self.now()))
            return True

    def comments(self):
        with self.lock:
            return [comment for issue in self.issues.values() for comment in issue.comments]

    def labelled(self, label, *, open=True):
        with self.lock:
            return [i for i in self.issues.values() if label in i.labels and i.open == open]

    def pulls(self):
        with self.lock:
            return [issue for issue in self.issues.values() if issue.head]

    def git(self, *words):
        return git(self.remote, *words)

    def branches(self):
        return self.git("for-each-ref", "--format=%(refname:short)", "refs/heads").split()

    def clone(self, folder):
        self.git("clone", "-q", str(self.remote), str(folder))
        return folder

    def push(self, files, branch="main"):
        """Commit texts or bytes by path; None removes a file."""
        with TemporaryDirectory() as folder:
            checkout = self.clone(Path(folder))
            for name, content in files.items():
                (path := checkout / name).parent.mkdir(parents=True, exist_ok=True)
                if content is None:
                    path.unlink()
                else:
                    path.write_bytes(content.encode() if isinstance(content, str) else content)
            git(checkout, "add", "--all")
            git(checkout, "commit", "-q", "--no-gpg-sign", "-m", "Edit by hand")
            git(checkout, "push", "-q", "origin", f"HEAD:refs/heads/{branch}")

    def open_pull(self, user, files):
        branch = f"patch-{next(self._ids)}"
        self.push(files, branch)
        return self.open_issue(user, head=branch)

    def merge(self, pull):
        """Merge into main and close the issues that the description names."""
        with TemporaryDirectory() as folder:
            checkout = self.clone(Path(folder))
            git(checkout, "merge", "-q", "--no-ff", "--no-gpg-sign", f"origin/{pull.head}")
            git(checkout, "push", "-q", "origin", "main")
        self.edit(pull, open=False)
        for number in re.findall(r"(?i)\b(?:closes|fixes|resolves):? #(\d+)", pull.body or ""):
            self.edit(self.issues[int(number)], open=False, reason="completed")

    def refuse_pushes(self, refs="refs/*"):
        """Decline pushes to the refs that match a shell pattern; None accepts all again."""
        hook = self.remote / "hooks" / "update"
        hook.unlink(missing_ok=True)
        if refs:
            hook.parent.mkdir(exist_ok=True)
            hook.write_text(f'#!/bin/sh\ncase "$1" in {refs}) echo GH006: declined; exit 1; esac\n')
            hook.chmod(0o755)


def stamp(time):
    return time and time.strftime("%Y-%m-%dT%H:%M:%SZ")
