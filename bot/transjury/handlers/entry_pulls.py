"""The branch and the pull request that add one form's entry."""

from contextlib import suppress

from transjury.github import ForbiddenError
from transjury.handlers.sync_pass import SyncPass
from transjury.records.entries import Entry
from transjury.records.issues import Issue
from transjury.reports import message


class AlreadyMergedError(Exception):
    """The form's pull request was merged after this pass had read the form."""


def propose(sync_pass: SyncPass, issue: Issue, entry: Entry) -> int | None:
    """Push the entry to the issue's branch, and open or update its pull request.

    Return the pull request's number, or None if the repository forbids opening one.
    """
    branch = _branch(issue)
    title = f"Add the {entry.type} from issue {issue.number}"
    body = message("entry_pull", entry=entry, issue=issue.number)
    pull = None
    with suppress(ForbiddenError):  # then opening one is forbidden too
        pull = sync_pass.tracker.open_pull_for(branch)
    # In this order no merge is missed, because a merge pushes before it closes the pull request.
    if pull is None and _is_merged(sync_pass, entry):
        raise AlreadyMergedError
    _push(sync_pass, branch, title, entry)
    try:
        writer = sync_pass.writer(sync_pass.services.pulls)
        if pull is None:
            return writer.open_pull(branch, sync_pass.services.repository.branch, title, body)
        writer.edit_issue(pull, title, body)
        return pull
    except ForbiddenError:
        return None


def close_pull(sync_pass: SyncPass, issue: Issue) -> None:
    """Close the pull request that an earlier, valid version of this form opened, if any."""
    pull = sync_pass.tracker.open_pull_for(_branch(issue))
    if pull is not None:
        sync_pass.writer(sync_pass.services.pulls).close_issue(pull, completed=False)
        sync_pass.services.say(f"Closed #{pull}")


def compare_url(sync_pass: SyncPass, issue: Issue) -> str:
    """Return the address at which a maintainer can open the pull request by hand."""
    base = sync_pass.services.repository.branch
    return f"{sync_pass.tracker.url}/compare/{base}...{_branch(issue)}?expand=1"


def _is_merged(sync_pass: SyncPass, entry: Entry) -> bool:
    repository = sync_pass.services.repository
    path = sync_pass.store.entry_path(entry.type, entry.id)
    return repository.has_file(repository.fetch(), path)


def _push(sync_pass: SyncPass, branch: str, title: str, entry: Entry) -> None:
    author = entry.author
    assert author is not None
    address = f"{author.id}+{author.login}@users.noreply.github.com"
    commit_message = f"{title}\n\nCo-authored-by: {author.login} <{address}>\n"
    path = sync_pass.store.entry_path(entry.type, entry.id)

    def write() -> None:
        sync_pass.store.write_entry_file(path, [entry])

    sync_pass.hold_lease()
    sync_pass.services.repository.propose(branch, commit_message, path, write)


def _branch(issue: Issue) -> str:
    return f"transjury/entry-{issue.number}"
