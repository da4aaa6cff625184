"""Answering entry forms: a valid one becomes a pull request, and any other gets a list of fixes."""

from dataclasses import dataclass, field
from functools import cached_property

from transjury.handlers import entry_pulls
from transjury.handlers.installation import is_before_installation
from transjury.handlers.pass_issues import require_readable
from transjury.handlers.sync_pass import SyncPass
from transjury.parsing.forms import form_type, parse_entry, read_fields, type_in_title
from transjury.parsing.markers import Marker, marker_of
from transjury.records.base import digest
from transjury.records.entries import DIFFICULTIES, Entry, EntryType, duplicate_key, id_from_issue
from transjury.records.entry_types import FORMS
from transjury.records.errors import UserError
from transjury.records.issues import ENTRY_LABEL, Issue
from transjury.reports import message, phrase

# The marker of the bot's reply says which version of the form it answers, or one of these states.
_NO_FORM = "no-form"
_PULL_FORBIDDEN = "-blocked"  # follows the version
_POSTS_FOR_A_FORM = 2  # the reply and the pull request


@dataclass
class _Form:
    """An open issue that came from a form. `entry` is None unless its fields are valid."""

    issue: Issue
    type: EntryType
    values: dict[str, str] = field(default_factory=dict)
    entry: Entry | None = None
    # The problems that are cheap to find on every pass. Some can go away without an edit.
    problems: list[str] = field(default_factory=list)


def answer_forms(sync_pass: SyncPass) -> None:
    """Answer every open issue that proposes an entry."""
    forms = []
    for issue in list(sync_pass.issues.open.values()):
        if issue.ours or (issue.author and issue.author.is_bot):
            continue
        with sync_pass.isolate(f"Entry form #{issue.number}"):
            entry_type = form_type(issue.body)
            if entry_type is None:
                _explain_form(sync_pass, issue)
            else:
                forms.append(_parse_form(sync_pass, issue, entry_type))
    _note_repeats(forms)
    answerer = _FormAnswerer(sync_pass)
    for form in forms:
        with sync_pass.isolate(f"Entry form #{form.issue.number}"):
            answerer.answer(form)


def _parse_form(sync_pass: SyncPass, issue: Issue, entry_type: EntryType) -> _Form:
    form = _Form(issue, entry_type)
    entry_id = id_from_issue(entry_type, issue.number)
    try:
        form.values = read_fields(issue.body, entry_type)
        entry = parse_entry(entry_id, entry_type, form.values, sync_pass.corpus.config.domains)
    except UserError as error:
        form.problems += error.problems
        return form
    author = issue.author.person if issue.author else None
    form.entry = entry.model_copy(update={"author": author, "added": issue.created})
    return form


def _note_repeats(forms: list[_Form]) -> None:
    """Add a problem to each valid form whose source an earlier valid form also has."""
    first_issue: dict[tuple[EntryType, str], int] = {}
    for form in forms:
        if form.entry is None:
            continue
        key = (form.type, duplicate_key(form.entry.source))
        if key in first_issue:
            issue = first_issue[key]
            problem = phrase("refusals.entry_already_proposed", issue=issue, type=form.type)
            form.problems.append(problem)
        else:
            first_issue[key] = form.issue.number


class _FormAnswerer:
    """Answers the forms of one pass."""

    def __init__(self, sync_pass: SyncPass) -> None:
        self._sync_pass = sync_pass
        self._pulls_forbidden = False

    def answer(self, form: _Form) -> None:
        """Bring the form's reply and pull request up to date."""
        sync_pass = self._sync_pass
        issue = form.issue
        if sync_pass.store.entry_path(form.type, id_from_issue(form.type, issue.number)).exists():
            sync_pass.issues.close(issue.number)  # merged in a way that did not close it
            return
        version = digest(issue.body, *form.problems)
        answered = _reply_state(issue)
        if answered == version or issue.locked or issue.author is None:
            return
        if answered == version + _PULL_FORBIDDEN:
            if self._pulls_forbidden:
                return  # one try a pass shows whether the setting has changed
        elif not sync_pass.permissions.allow_posts(issue.author, _POSTS_FOR_A_FORM):
            return  # a later pass answers it
        problems = form.problems + self._problems_with_texts(form)
        if problems or form.entry is None:
            entry_pulls.close_pull(sync_pass, issue)
            _reply(sync_pass, issue, version, message("entry_problems", problems=problems))
        else:
            self._accept(issue, form.entry, version)

    def _accept(self, issue: Issue, entry: Entry, version: str) -> None:
        from transjury.dataset.completion import complete

        sync_pass = self._sync_pass
        entry = complete(entry, sync_pass.corpus)
        try:
            pull = entry_pulls.propose(sync_pass, issue, entry)
        except entry_pulls.AlreadyMergedError:
            return  # the merge closes the form, or else the next pass does
        if pull is None:
            self._pulls_forbidden = True
            version += _PULL_FORBIDDEN
        compare = entry_pulls.compare_url(sync_pass, issue)
        body = message("entry_accepted", entry=entry, pull=pull, compare=compare)
        _reply(sync_pass, issue, version, body)

    def _problems_with_texts(self, form: _Form) -> list[str]:
        """Return the problems that take longer to find: a stored twin, or texts that differ."""
        from transjury_scoring.checks.references import misalignments

        source = form.values.get("source", "")
        reference = form.values.get("reference", "")
        problems = []
        stored_id = self._stored_ids.get((form.type, duplicate_key(source)))
        if stored_id:
            problem = phrase("refusals.entry_already_stored", entry=stored_id, type=form.type)
            problems.append(problem)
        if source and reference:
            pair = self._sync_pass.corpus.config.language_pair
            problems += misalignments(source, reference, form.type, pair.source, pair.target)
        return problems

    @cached_property
    def _stored_ids(self) -> dict[tuple[EntryType, str], str]:
        entries = self._sync_pass.corpus.entries.values()
        return {(entry.type, duplicate_key(entry.source)): entry.id for entry in entries}


def _explain_form(sync_pass: SyncPass, issue: Issue) -> None:
    """Say how to propose an entry, if this issue without headings was meant as a form.

    GitHub's mobile app opens a blank issue in place of a form.
    """
    entry_type = type_in_title(issue.title)
    has_label = ENTRY_LABEL.name in [label.casefold() for label in issue.labels]
    was_a_form = Marker("entry").find(issue.comments) is not None
    if not (entry_type or has_label or was_a_form):
        return
    if issue.locked or issue.author is None or _reply_state(issue) == _NO_FORM:
        return
    if not was_a_form and is_before_installation(sync_pass, issue.created):
        return
    if not sync_pass.permissions.allow_posts(issue.author):
        return  # a later pass answers it
    entry_pulls.close_pull(sync_pass, issue)
    types = [entry_type] if entry_type else list(FORMS)
    body = message(
        "entry_no_form",
        types=types,
        fields=FORMS[types[0]],
        domains=sync_pass.corpus.config.domains,
        difficulties=DIFFICULTIES,
        url=sync_pass.tracker.url,
    )
    _reply(sync_pass, issue, _NO_FORM, body)


def _reply_state(issue: Issue) -> str:
    """Return the state in the marker of the bot's reply, or "" if there is no reply yet."""
    require_readable(issue)
    reply = Marker("entry").find(issue.comments)
    marker = marker_of(reply) if reply else None
    return marker.state if marker else ""


def _reply(sync_pass: SyncPass, issue: Issue, state: str, body: str) -> None:
    """Post the issue's one reply, or edit it."""
    marker = Marker("entry", state=state)
    sync_pass.issues.comment(issue.number, marker, body, over=marker.find(issue.comments))
