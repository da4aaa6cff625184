"""The tracker on GitHub. Votes are read in bulk by GraphQL; each write is one REST request."""

import base64
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from urllib.parse import quote

from transjury.github import RateLimitError, TrackerError, convert, queries
from transjury.github.api import PAGE_SIZE, Api, Json, NotFoundError
from transjury.records.errors import UserError
from transjury.records.issues import Account, Comment, Emoji, Issue, Label, WorkflowRun

MAX_PULL_FILES = 20
MAX_PULL_FILE_BYTES = 1_000_000


class GitHubTracker:
    def __init__(self, api: Api, url: str) -> None:
        self.api = api
        self.url = url
        self._viewer = 0
        self._commenters: dict[str, Account] = {}

    def open_issues(self) -> list[Issue]:
        issues = []
        for node in self._nodes(queries.OPEN_ISSUES, ("issues",)):
            try:
                issue = self._issue(node["number"], node)
            except RateLimitError:
                raise
            except Exception as error:  # one unreadable issue must not hide all the others
                issue = convert.issue(node, [], [], self._viewer)
                issue = issue.model_copy(update={"read_error": str(error) or repr(error)})
            if issue is not None:
                issues.append(issue)
        return issues

    def issue(self, number: int) -> Issue | None:
        return self._issue(number)

    def own_closed_issues(self, since: datetime | None) -> list[Issue]:
        listed = self._nodes(queries.CLOSED_ISSUES, ("issues",), since=since and _stamp(since))
        issues = (convert.issue(node, [], [], self._viewer) for node in listed)
        return [issue for issue in issues if issue.ours]

    def comments_since(self, since: datetime | None) -> list[Comment]:
        self._viewer = self._viewer or self.api.query(queries.VIEWER)["viewer"]["databaseId"]
        found: dict[int, Comment] = {}
        start, page = since, 1
        while True:
            listed = self._comments(start, page)
            found |= {each.id: each for each in listed if since is None or each.updated >= since}
            if len(listed) < PAGE_SIZE:
                return sorted(found.values(), key=lambda comment: comment.id)
            # Go on by time: an edit or a deletion meanwhile shifts the numbered pages.
            reached = listed[-1].updated
            start, page = (start, page + 1) if start and reached <= start else (reached, 1)

    def account(self, login: str) -> Account:
        # GraphQL gives an account's age, so a comment on an open issue costs no request.
        known = self._commenters.get(login)
        if account := known or convert.rest_account(self.api.get(f"/users/{_step(login)}")):
            return account
        raise TrackerError(f"The account {login} was deleted.")

    def can_write(self, login: str) -> bool:
        answer = self.api.get(f"collaborators/{_step(login)}/permission")
        return answer["permission"] in ("admin", "write")

    def is_collaborator(self, login: str) -> bool:
        try:
            self.api.get(f"collaborators/{_step(login)}")
        except NotFoundError:
            return False
        return True

    def label_names(self) -> set[str]:
        return {label["name"] for label in self.api.get_all("labels")}

    def open_pull_for(self, branch: str) -> int | None:
        for pull in self.api.get("pulls", state="open", head=f"{self.api.owner}:{branch}"):
            # An organisation can own a fork of its own repository.
            if (pull["head"]["repo"] or {}).get("id") == pull["base"]["repo"]["id"]:
                return int(pull["number"])
        return None

    def pull_files(self, number: int, wanted: Callable[[str], bool]) -> dict[str, str]:
        commits = {
            file["path"]: pull["headRefOid"]
            for pull in self._pages(queries.PULL_FILES, ("pullRequest", "files"), number=number)
            for file in convert.nodes(pull["files"])
            if file["changeType"] != "DELETED" and wanted(file["path"])
        }
        if len(commits) > MAX_PULL_FILES:
            raise UserError(
                f"This pull request changes {len(commits)} files that a run would read; "
                f"the limit is {MAX_PULL_FILES}."
            )
        return {path: self._text(path, commit) for path, commit in commits.items()}

    def run_finished(self, run_id: str) -> bool:
        try:
            return bool(self.api.get(f"actions/runs/{_step(run_id)}")["status"] == "completed")
        except NotFoundError:
            return True  # only a finished run can be deleted

    def run_cancelled(self, run_id: str) -> bool:
        try:
            run = self.api.get(f"actions/runs/{_step(run_id)}")
        except NotFoundError:
            return False
        return bool(run.get("conclusion") == "cancelled")

    def latest_run(self, workflow: str) -> WorkflowRun | None:
        try:
            answer = self.api.get(f"actions/workflows/{_step(workflow)}/runs", per_page=1)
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
        self.api.write("POST", f"actions/workflows/{_step(workflow)}/dispatches", ref=branch)

    def _comments(self, since: datetime | None, page: int) -> list[Comment]:
        # GitHub describes `since` as "after", so ask from a second earlier.
        after = {"since": _stamp(since - timedelta(seconds=1))} if since else {}
        order = {"sort": "updated", "direction": "asc"}
        listed = self.api.get("issues/comments", per_page=PAGE_SIZE, page=page, **order, **after)
        return [convert.rest_comment(comment, self._viewer) for comment in listed]

    def _query(self, query: str, **variables: Json) -> Json:
        data = self.api.query(query, **variables)
        self._viewer = data["viewer"]["databaseId"]
        return data["repository"]

    def _pages(self, query: str, path: tuple[str, ...], **variables: Json) -> Iterator[Json]:
        """For each page of the connection at `path`, the object that holds it."""
        while True:
            holder = self._query(query, **variables)
            for step in path[:-1]:
                holder = holder[step]
            yield holder
            if not (after := _next_page(holder[path[-1]])):
                return
            variables["after"] = after

    def _nodes(self, query: str, path: tuple[str, ...], **variables: Json) -> list[Json]:
        pages = self._pages(query, path, **variables)
        return [node for holder in pages for node in convert.nodes(holder[path[-1]])]

    def _issue(self, number: int, listed: Json = None) -> Issue | None:
        try:
            node = listed or self._query(queries.ISSUE, number=number)["issueOrPullRequest"]
            reactions, comments = self._whole(node, "reactions"), self._whole(node, "comments")
        except NotFoundError as error:
            if error.path == ("repository", "issueOrPullRequest"):
                return None
            raise
        issue = convert.issue(node, reactions, comments, self._viewer)
        self._commenters |= {c.author.login: c.author for c in issue.comments if c.author}
        return issue

    def _whole(self, issue: Json, part: str) -> list[Json]:
        found, path = convert.nodes(issue[part]), ("issueOrPullRequest", part)
        if after := _next_page(issue[part]):
            found += self._nodes(queries.MORE[part], path, number=issue["number"], after=after)
        return found

    def _text(self, path: str, commit: str) -> str:
        file = self.api.get(f"contents/{quote(path)}", ref=commit)
        if file["type"] != "file" or file["size"] > MAX_PULL_FILE_BYTES:
            raise UserError(f"{path} must be a file of at most {MAX_PULL_FILE_BYTES:,} bytes.")
        try:
            return base64.b64decode(file["content"]).decode("utf-8-sig").replace("\r\n", "\n")
        except UnicodeDecodeError:
            raise UserError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None


def _next_page(connection: Json) -> str | None:
    page = connection and connection["pageInfo"]
    return page["endCursor"] if page and page["hasNextPage"] else None


def _stamp(time: datetime) -> str:
    return time.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def _step(name: str) -> str:
    return quote(name, safe="")
