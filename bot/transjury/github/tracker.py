"""The tracker on GitHub. Votes are read in bulk by GraphQL; each write is one REST request."""

import base64
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from urllib.parse import quote

from transjury.github import convert, queries
from transjury.github.api import PAGE_SIZE, Api, Json, NotFoundError
from transjury.github.errors import RateLimitError, TrackerError
from transjury.records.errors import UserError
from transjury.records.issues import Account, Comment, Emoji, Issue, Label, WorkflowRun

MAX_PULL_FILES = 20
MAX_PULL_FILE_BYTES = 1_000_000
# GitHub charges a query of up to this many whole issues one point, which is its least.
_ISSUES_PER_QUERY = 49
_LONG_AGO = datetime(2008, 1, 1, tzinfo=UTC)  # before any comment on GitHub


class GitHubTracker:
    """Implements `protocol.Tracker`, whose docstrings say what each public method does."""

    def __init__(self, api: Api, url: str) -> None:
        self.api = api
        self.url = url
        self._viewer = 0  # the id of the token's own account, once a query has given it
        self._commenters: dict[str, Account] = {}  # by login

    def open_issues(self, since: datetime | None = None) -> list[Issue]:
        timestamp = _timestamp(since) if since else None
        return self._read_each(self._all_nodes(queries.OPEN_ISSUES, ("issues",), since=timestamp))

    def numbered_issues(self, numbers: Sequence[int]) -> list[Issue]:
        nodes = []
        for start in range(0, len(numbers), _ISSUES_PER_QUERY):
            nodes += self._numbered_nodes(numbers[start : start + _ISSUES_PER_QUERY])
        return self._read_each(nodes)

    def issue(self, number: int) -> Issue | None:
        return self._read_issue(number)

    def closed_issues(self, since: datetime | None) -> list[Issue]:
        timestamp = _timestamp(since) if since else None
        nodes = self._all_nodes(queries.CLOSED_ISSUES, ("issues",), since=timestamp)
        return [convert.issue(node, [], [], self._viewer) for node in nodes]

    def own_closed_issues(self, since: datetime | None) -> list[Issue]:
        return [issue for issue in self.closed_issues(since) if issue.ours]

    def comments_since(self, since: datetime | None) -> list[Comment]:
        if not self._viewer:
            self._viewer = self.api.query(queries.VIEWER)["viewer"]["databaseId"]
        found: dict[int, Comment] = {}
        start = since
        page = 1
        while True:
            listed = self._page_of_comments(start, page)
            for comment in listed:
                if since is None or comment.updated >= since:
                    found[comment.id] = comment
            if len(listed) < PAGE_SIZE:
                return sorted(found.values(), key=lambda comment: comment.id)
            # Go on by time, because an edit or a deletion meanwhile shifts the numbered pages.
            reached = listed[-1].updated
            if start is None or reached > start:
                start = reached
                page = 1
            else:
                page += 1  # the whole page is from one second

    def account(self, login: str) -> Account:
        # GraphQL gives an account's age, so a comment on an open issue costs no request.
        if login in self._commenters:
            return self._commenters[login]
        account = convert.rest_account(self.api.get(f"/users/{_escaped(login)}"))
        if account is None:
            raise TrackerError(f"The account {login} was deleted.")
        return account

    def can_write(self, login: str) -> bool:
        answer = self.api.get(f"collaborators/{_escaped(login)}/permission")
        return answer["permission"] in ("admin", "write")

    def is_collaborator(self, login: str) -> bool:
        try:
            self.api.get(f"collaborators/{_escaped(login)}")
        except NotFoundError:
            return False
        return True

    def label_names(self) -> set[str]:
        return {label["name"] for label in self.api.get_all("labels")}

    def open_pull_for(self, branch: str) -> int | None:
        for pull in self.api.get("pulls", state="open", head=f"{self.api.owner}:{branch}"):
            # An organisation can own a fork of its own repository.
            source = pull["head"]["repo"]
            if source and source["id"] == pull["base"]["repo"]["id"]:
                return int(pull["number"])
        return None

    def pull_files(self, number: int, wanted: Callable[[str], bool]) -> dict[str, str]:
        commits = {}  # by path
        for pull in self._pages(queries.PULL_FILES, ("pullRequest", "files"), number=number):
            for file in convert.nodes(pull["files"]):
                if file["changeType"] != "DELETED" and wanted(file["path"]):
                    commits[file["path"]] = pull["headRefOid"]
        if len(commits) > MAX_PULL_FILES:
            raise UserError(
                f"This pull request changes {len(commits)} files that a run would read; "
                f"the limit is {MAX_PULL_FILES}."
            )
        return {path: self._file_text(path, commit) for path, commit in commits.items()}

    def run_finished(self, run_id: str) -> bool:
        try:
            return bool(self.api.get(f"actions/runs/{_escaped(run_id)}")["status"] == "completed")
        except NotFoundError:
            return True  # only a finished run can be deleted

    def run_cancelled(self, run_id: str) -> bool:
        try:
            run = self.api.get(f"actions/runs/{_escaped(run_id)}")
        except NotFoundError:
            return False
        return bool(run.get("conclusion") == "cancelled")

    def latest_run(self, workflow: str) -> WorkflowRun | None:
        try:
            answer = self.api.get(f"actions/workflows/{_escaped(workflow)}/runs", per_page=1)
        except NotFoundError:
            return None
        if not answer["workflow_runs"]:
            return None
        run = answer["workflow_runs"][0]
        created = datetime.fromisoformat(run["created_at"])
        return WorkflowRun(id=str(run["id"]), created=created, conclusion=run["conclusion"])

    def create_issue(self, title: str, body: str, labels: Sequence[str]) -> int:
        made = self.api.write("POST", "issues", title=title, body=body, labels=list(labels))
        return int(made["number"])

    def edit_issue(self, number: int, title: str, body: str) -> None:
        self.api.write("PATCH", f"issues/{number}", title=title, body=body)

    def close_issue(self, number: int, *, completed: bool = True) -> None:
        reason = "completed" if completed else "not_planned"
        self.api.write("PATCH", f"issues/{number}", state="closed", state_reason=reason)

    def comment(self, number: int, body: str) -> int:
        return int(self.api.write("POST", f"issues/{number}/comments", body=body)["id"])

    def edit_comment(self, comment: int, body: str) -> None:
        self.api.write("PATCH", f"issues/comments/{comment}", body=body)

    def react(self, number: int, emoji: Emoji) -> None:
        self.api.write("POST", f"issues/{number}/reactions", content=emoji)

    def react_to_comment(self, comment: int, emoji: Emoji) -> None:
        try:
            self.api.write("POST", f"issues/comments/{comment}/reactions", content=emoji)
        except NotFoundError:
            return  # its author deleted it, which leaves nothing to acknowledge

    def create_label(self, label: Label) -> None:
        self.api.write(
            "POST", "labels", name=label.name, color=label.colour, description=label.description
        )

    def open_pull(self, branch: str, base: str, title: str, body: str) -> int:
        made = self.api.write("POST", "pulls", head=branch, base=base, title=title, body=body)
        return int(made["number"])

    def dispatch(self, workflow: str, branch: str) -> None:
        self.api.write("POST", f"actions/workflows/{_escaped(workflow)}/dispatches", ref=branch)

    def _page_of_comments(self, since: datetime | None, page: int) -> list[Comment]:
        parameters: dict[str, str | int] = {"sort": "updated", "direction": "asc"}
        if since:
            # GitHub describes `since` as "after", so ask from a second earlier.
            parameters["since"] = _timestamp(since - timedelta(seconds=1))
        listed = self.api.get("issues/comments", per_page=PAGE_SIZE, page=page, **parameters)
        comments = []
        earliest = since or _LONG_AGO
        for fields in listed:
            try:
                comment = convert.rest_comment(fields, self._viewer)
            except (LookupError, TypeError, ValueError, AttributeError) as error:
                # One unreadable comment must not hide all the others.
                comment = convert.unreadable_comment(fields, earliest, repr(error))
            earliest = max(earliest, comment.updated)
            comments.append(comment)
        return comments

    def _query(self, query: str, **variables: Json) -> Json:
        """Run a query and return its `repository` object."""
        data = self.api.query(query, **variables)
        self._viewer = data["viewer"]["databaseId"]
        return data["repository"]

    def _pages(self, query: str, path: tuple[str, ...], **variables: Json) -> Iterator[Json]:
        """Yield, for each page of the list at `path`, the object that holds the list."""
        while True:
            parent = self._query(query, **variables)
            for key in path[:-1]:
                parent = parent[key]
            yield parent
            cursor = _next_cursor(parent[path[-1]])
            if not cursor:
                return
            variables["after"] = cursor

    def _all_nodes(self, query: str, path: tuple[str, ...], **variables: Json) -> list[Json]:
        """Return the items on all pages of the list at `path`."""
        nodes = []
        for parent in self._pages(query, path, **variables):
            nodes += convert.nodes(parent[path[-1]])
        return nodes

    def _numbered_nodes(self, numbers: Sequence[int]) -> list[Json]:
        """Return the first page of each issue. A deleted one fails the query, so ask again."""
        wanted = {f"issue{number}": number for number in numbers}
        while wanted:
            try:
                by_key = self._query(queries.numbered_issues(wanted.values()))
            except NotFoundError as error:
                if not error.path or error.path[-1] not in wanted:
                    raise
                del wanted[error.path[-1]]
            else:
                return [node for node in by_key.values() if node]
        return []

    def _read_each(self, nodes: list[Json]) -> list[Issue]:
        """Return the whole issues that these first pages belong to."""
        issues = []
        for node in nodes:
            try:
                issue = self._read_issue(node["number"], node)
            except RateLimitError:
                raise
            except Exception as error:  # one unreadable issue must not hide all the others
                issue = convert.issue(node, [], [], self._viewer)
                issue = issue.model_copy(update={"read_error": str(error) or repr(error)})
            if issue is not None:
                issues.append(issue)
        return issues

    def _read_issue(self, number: int, node: Json = None) -> Issue | None:
        """Return a whole issue, or None if it was deleted. `node` is its first page, if known."""
        try:
            if node is None:
                node = self._query(queries.ISSUE, number=number)["issueOrPullRequest"]
            reactions = self._complete_list(node, "reactions")
            comments = self._complete_list(node, "comments")
        except NotFoundError as error:
            if error.path == ("repository", "issueOrPullRequest"):
                return None
            raise
        issue = convert.issue(node, reactions, comments, self._viewer)
        for comment in issue.comments:
            if comment.author:
                self._commenters[comment.author.login] = comment.author
        return issue

    def _complete_list(self, issue: Json, name: str) -> list[Json]:
        """Return all of an issue's "reactions" or "comments", fetching any pages that it lacks."""
        nodes = convert.nodes(issue[name])
        cursor = _next_cursor(issue[name])
        if cursor:
            path = ("issueOrPullRequest", name)
            nodes += self._all_nodes(queries.MORE[name], path, number=issue["number"], after=cursor)
        return nodes

    def _file_text(self, path: str, commit: str) -> str:
        file = self.api.get(f"contents/{quote(path)}", ref=commit)
        if file["type"] != "file" or file["size"] > MAX_PULL_FILE_BYTES:
            raise UserError(f"{path} must be a file of at most {MAX_PULL_FILE_BYTES:,} bytes.")
        try:
            return base64.b64decode(file["content"]).decode("utf-8-sig").replace("\r\n", "\n")
        except UnicodeDecodeError:
            raise UserError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None


def _next_cursor(connection: Json) -> str | None:
    """Return where the next page of a GraphQL list starts, or None on its last page."""
    if not connection or not connection["pageInfo"]["hasNextPage"]:
        return None
    cursor: str | None = connection["pageInfo"]["endCursor"]
    return cursor


def _timestamp(time: datetime) -> str:
    return time.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def _escaped(name: str) -> str:
    """Escape a name for use as one part of a URL's path."""
    return quote(name, safe="")
