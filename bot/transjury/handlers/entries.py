"""An entry form becomes a pull request, or one reply listing what to fix."""

from functools import cached_property

from transjury.github import ForbiddenError
from transjury.handlers.installation import is_before_installation
from transjury.handlers.turn import Turn
from transjury.parsing.forms import form_type, parse_entry, read_fields, type_in_title
from transjury.parsing.markers import Marker, marker_of
from transjury.records.base import digest
from transjury.records.entries import DIFFICULTIES, Entry, EntryType, duplicate_key, id_from_issue
from transjury.records.entry_types import FORMS
from transjury.records.errors import DamagedFileError, UserError
from transjury.records.issues import ENTRY_LABEL, Issue
from transjury.reports import message

_REPLY = Marker("entry")
_BLOCKED = "-blocked"
_NO_FORM = "no-form"


def answer_forms(turn: Turn) -> None:
    forms = _Forms(turn)
    for issue, entry_type in forms.open:
        with turn.item(f"Entry form #{issue.number}"):
            turn.issue(issue.number)  # raises if its comments could not be read
            forms.answer(issue, entry_type)
    for issue in list(turn.issues.values()):
        if _is_by_a_person(issue) and form_type(issue.body) is None:
            with turn.item(f"Entry form #{issue.number}"):
                _explain_form(turn, issue)


def _is_by_a_person(issue: Issue) -> bool:
    return not (issue.ours or (issue.author and issue.author.is_bot))


def _explain_form(turn: Turn, issue: Issue) -> None:
    """Say how to propose an entry, if this issue without headings was meant as a form.

    GitHub's mobile app opens a blank issue in place of a form.
    """
    entry_type = type_in_title(issue.title)
    reply = _REPLY.find(issue.comments)
    labels = [label.casefold() for label in issue.labels]
    if not (entry_type or reply or ENTRY_LABEL.name in labels):
        return
    turn.issue(issue.number)  # raises if its comments could not be read
    marker = _REPLY._replace(state=_NO_FORM)
    if issue.locked or issue.author is None or (reply and marker_of(reply) == marker):
        return
    if reply is None and is_before_installation(turn, issue.created):
        return
    if not turn.people.allow_posts(issue.author):
        return  # a later pass answers it
    _close_pull(turn, issue)
    types = [entry_type] if entry_type else list(FORMS)
    body = message(
        "entry_no_form",
        types=types,
        fields=FORMS[types[0]],
        domains=turn.corpus.config.domains,
        difficulties=DIFFICULTIES,
        url=turn.tracker.url,
    )
    turn.comment(issue.number, marker, body, over=reply)


def _close_pull(turn: Turn, issue: Issue) -> None:
    """Close the pull request that an earlier, valid version of this form opened."""
    pull = turn.tracker.open_pull_for(_branch(issue))
    if pull is not None:
        turn.write(turn.world.pulls).close_issue(pull, completed=False)
        turn.world.say(f"Closed #{pull}")


class _Forms:
    def __init__(self, turn: Turn) -> None:
        self._turn = turn
        self._pulls_forbidden = False
        self.open = [
            (issue, entry_type)
            for issue in turn.issues.values()
            if _is_by_a_person(issue)
            if (entry_type := form_type(issue.body))
        ]

    def answer(self, issue: Issue, entry_type: EntryType) -> None:
        turn = self._turn
        if turn.store.entry_path(entry_type, id_from_issue(entry_type, issue.number)).exists():
            turn.close_issue(issue.number)  # merged in a way that did not close it
            return
        version = digest(issue.body, *self._form_problems(issue, entry_type))
        reply = _REPLY.find(issue.comments)
        answered = marker.state if reply and (marker := marker_of(reply)) else ""
        if answered == version or issue.locked or issue.author is None:
            return
        if answered == version + _BLOCKED:
            if self._pulls_forbidden:
                return
        elif not turn.people.allow_posts(issue.author, 2):
            return  # a later pass answers it
        try:
            entry = self._entry(issue, entry_type)
        except DamagedFileError:
            raise
        except UserError as error:
            _close_pull(turn, issue)
            body = message("entry_problems", problems=error.problems)
        else:
            pull = self._propose(issue, entry)
            version += "" if pull else _BLOCKED
            branches = f"{turn.world.repository.branch}...{_branch(issue)}"
            compare = f"{turn.tracker.url}/compare/{branches}?expand=1"
            body = message("entry_accepted", entry=entry, pull=pull, compare=compare)
        turn.comment(issue.number, _REPLY._replace(state=version), body, over=reply)

    def _entry(self, issue: Issue, entry_type: EntryType) -> Entry:
        from transjury.dataset.seeding.completion import complete
        from transjury_scoring.checks.references import misalignments

        values = read_fields(issue.body, entry_type)
        source, reference = values["source"], values["reference"]
        problems = self._form_problems(issue, entry_type)
        if stored := self._stored.get((entry_type, duplicate_key(source))):
            problems.append(f"The benchmark already has this {entry_type}, as {stored}.")
        if source and reference:
            languages = self._turn.corpus.config.language_pair
            problems += misalignments(
                source, reference, entry_type, languages.source, languages.target
            )
        if problems:
            raise UserError(*problems)
        return complete(self._parse(issue, entry_type), self._turn.corpus)

    def _form_problems(self, issue: Issue, entry_type: EntryType) -> list[str]:
        """Those that are cheap to find, and can go away without an edit."""
        try:
            entry = self._parse(issue, entry_type)
        except UserError as error:
            return list(error.problems)
        first = self._proposed[entry_type, duplicate_key(entry.source)]
        if first == issue.number:
            return []
        return [f"Issue {first} already proposes this {entry_type}."]

    def _parse(self, issue: Issue, entry_type: EntryType) -> Entry:
        entry_id = id_from_issue(entry_type, issue.number)
        values = read_fields(issue.body, entry_type)
        entry = parse_entry(entry_id, entry_type, values, self._turn.corpus.config.domains)
        credit = {"author": issue.author and issue.author.person, "added": issue.created}
        return entry.model_copy(update=credit)

    @cached_property
    def _stored(self) -> dict[tuple[EntryType, str], str]:
        entries = self._turn.corpus.entries.values()
        return {(entry.type, duplicate_key(entry.source)): entry.id for entry in entries}

    @cached_property
    def _proposed(self) -> dict[tuple[EntryType, str], int]:
        """The first open issue that holds each source in a complete form."""
        first: dict[tuple[EntryType, str], int] = {}
        for issue, entry_type in self.open:
            try:
                entry = self._parse(issue, entry_type)
            except Exception:  # its own item reports this
                continue
            first.setdefault((entry_type, duplicate_key(entry.source)), issue.number)
        return first

    def _propose(self, issue: Issue, entry: Entry) -> int | None:
        """The pull request's number, or None when the repository forbids opening one."""
        turn, branch = self._turn, _branch(issue)
        repository, path = turn.world.repository, turn.store.entry_path(entry.type, entry.id)
        title = f"Add the {entry.type} from issue {issue.number}"
        assert entry.author is not None
        login = entry.author.login
        credit = f"Co-authored-by: {login} <{entry.author.id}+{login}@users.noreply.github.com>"
        turn.hold()
        repository.propose(
            branch,
            f"{title}\n\n{credit}\n",
            path,
            lambda: turn.store.write_entry_file(path, [entry]),
        )
        body = message("entry_pull", entry=entry, issue=issue.number)
        try:
            if pull := turn.tracker.open_pull_for(branch):
                turn.write(turn.world.pulls).edit_issue(pull, title, body)
                return pull
            return turn.write(turn.world.pulls).open_pull(branch, repository.branch, title, body)
        except ForbiddenError:
            self._pulls_forbidden = True
            return None


def _branch(issue: Issue) -> str:
    return f"transjury/entry-{issue.number}"
