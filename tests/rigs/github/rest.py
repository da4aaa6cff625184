"""The REST operations that the bot uses. Answers hold a part of the fields that GitHub sends."""

import base64
import re
import subprocess
from datetime import datetime

from tests.rigs.github.state import stamp

REPO = "/repos/{owner}/{repo}"
ROUTES = []
_LONGEST = {"title": 256, "body": 65_536}


class Refusal(Exception):
    def __init__(self, status, message, headers=None):
        self.status, self.body, self.headers = status, {"message": message}, headers or {}


def route(verb, template, scope="metadata"):
    """`template` is the path in GitHub's description; `scope` is the permission that it takes."""
    pattern = re.sub(r"\{\w+\}", "([^/]+)", template.replace("{path}", "(.+)"))
    return lambda answer: ROUTES.append((verb, template, re.compile(pattern), scope, answer))


@route("GET", "/users/{username}")
def _(repo, call, login):
    user = _found(repo.users.get(login))
    return 200, _user(user) | {"created_at": stamp(user.created)}


@route("GET", REPO)
def _(repo, call):
    role = repo.roles.get(call.user.login)
    rights = {"admin": role == "admin", "push": role in ("admin", "write"), "pull": bool(role)}
    about = {"default_branch": "main", "has_issues": repo.has_issues} | repo.about
    return 200, about | {"owner": {"type": "Organization"}, "permissions": rights}


@route("GET", REPO + "/collaborators/{username}")
def _(repo, call, login):
    _found(repo.roles.get(login))
    return 204, None


@route("GET", REPO + "/collaborators/{username}/permission")
def _(repo, call, login):
    _found(repo.users.get(login))
    return 200, {"permission": repo.roles.get(login, "read")}


@route("GET", REPO + "/labels", "issues")
def _(repo, call):
    return 200, [{"name": name} for name in _page(call, sorted(repo.labels))]


@route("POST", REPO + "/labels", "issues")
def _(repo, call):
    if (name := call.body["name"]).casefold() in map(str.casefold, repo.labels):
        raise Refusal(422, "Validation Failed")
    repo.labels.add(name)
    return 201, {"name": name}


@route("GET", REPO + "/issues/comments", "issues")
def _(repo, call):
    since = call.query.get("since")
    found = [c for c in repo.comments() if not since or c.updated > datetime.fromisoformat(since)]
    order = call.query.get("sort", "id")
    found.sort(key=lambda comment: (getattr(comment, order), comment.id))
    if "sort" in call.query and call.query.get("direction") != "asc":
        found.reverse()
    return 200, [_comment(repo, comment) for comment in _page(call, found)]


@route("PATCH", REPO + "/issues/comments/{comment_id}", "issues")
def _(repo, call, id):
    repo.edit_comment(call.user, comment := _comment_by_id(repo, id), **_texts(call))
    return 200, _comment(repo, comment)


@route("POST", REPO + "/issues/comments/{comment_id}/reactions", "issues")
def _(repo, call, id):
    _unlocked(repo, (comment := _comment_by_id(repo, id)).issue)
    return _react(repo, call, comment)


@route("POST", REPO + "/issues", "issues")
def _(repo, call):
    issue = repo.open_issue(call.user, **_texts(call), labels=call.body.get("labels", ()))
    return 201, {"number": issue.number}


@route("PATCH", REPO + "/issues/{issue_number}", "issues")
def _(repo, call, number):
    repo.edit(issue := _issue(repo, number), **_texts(call))
    if state := call.body.get("state"):
        repo.edit(issue, open=state == "open", reason=call.body.get("state_reason"))
    return 200, {"number": issue.number}


@route("POST", REPO + "/issues/{issue_number}/comments", "issues")
def _(repo, call, number):
    return 201, _comment(repo, repo.comment(call.user, _unlocked(repo, number), **_texts(call)))


@route("POST", REPO + "/issues/{issue_number}/reactions", "issues")
def _(repo, call, number):
    return _react(repo, call, _unlocked(repo, number))


@route("GET", REPO + "/pulls", "pull-requests")
def _(repo, call):
    found = [pull for pull in repo.pulls() if f"example:{pull.head}" == call.query["head"]]
    return 200, [_pull(pull) for pull in found if pull.open]


@route("POST", REPO + "/pulls", "pull-requests")
def _(repo, call):
    if call.user.login == "github-actions[bot]" and not repo.actions_may_open_pulls:
        raise Refusal(403, "GitHub Actions is not permitted to create or approve pull requests.")
    head, taken = call.body["head"], [pull.head for pull in repo.pulls() if pull.open]
    if head in taken or not {head, call.body["base"]} <= set(repo.branches()):
        raise Refusal(422, "Validation Failed")
    return 201, _pull(repo.open_issue(call.user, **_texts(call), head=head))


@route("GET", REPO + "/contents/{path}", "contents")
def _(repo, call, path):
    command = ["git", "cat-file", "blob", f"{call.query['ref']}:{path}"]
    read = subprocess.run(command, cwd=repo.remote, capture_output=True, check=False)
    _found(not read.returncode)
    content = base64.encodebytes(read.stdout).decode() if len(read.stdout) <= 2**20 else ""
    return 200, {"type": "file", "size": len(read.stdout), "content": content}


@route("GET", REPO + "/actions/runs/{run_id}", "actions")
def _(repo, call, id):
    return 200, _run(repo, id)


@route("GET", REPO + "/actions/workflows/{workflow_id}/runs", "actions")
def _(repo, call, file):
    if file not in repo.latest_runs:
        return 200, {"workflow_runs": []}
    id, created = repo.latest_runs[file]
    return 200, {"workflow_runs": [_run(repo, id) | {"id": int(id), "created_at": stamp(created)}]}


@route("GET", REPO + "/actions/policies", "administration")
def _(repo, call):
    return 200, {"policies": _page(call, repo.workflow_policies)}


@route("GET", REPO + "/actions/workflows/{workflow_id}", "actions")
def _(repo, call, file):
    return 200, {"state": _found(repo.workflows.get(file))}


@route("POST", REPO + "/actions/workflows/{workflow_id}/dispatches", "actions")
def _(repo, call, file):
    if _found(repo.workflows.get(file)) != "active" or call.body["ref"] != "main":
        raise Refusal(422, "Cannot trigger a 'workflow_dispatch' on this workflow")
    repo.dispatched.append(file)
    return 204, None


@route("GET", REPO + "/actions/permissions", "administration")
def _(repo, call):
    return 200, {"enabled": repo.actions_enabled}


@route("GET", REPO + "/actions/permissions/workflow", "administration")
def _(repo, call):
    return 200, {"can_approve_pull_request_reviews": repo.actions_may_open_pulls}


@route("GET", REPO + "/actions/secrets", "administration")
def _(repo, call):
    return 200, {"secrets": [{"name": name} for name in _page(call, sorted(repo.secrets))]}


@route("GET", REPO + "/actions/organization-secrets", "administration")
def _(repo, call):
    return 200, {"secrets": []}


@route("GET", REPO + "/branches/{branch}", "contents")
def _(repo, call, branch):
    return 200, {"protected": bool(repo.protection or repo.rules)}


@route("GET", REPO + "/branches/{branch}/protection", "administration")
def _(repo, call, branch):
    return 200, _found(repo.protection)


@route("GET", REPO + "/actions/variables/{name}", "administration")
def _(repo, call, name):
    return 200, {"value": _found(repo.variables.get(name))}


@route("GET", REPO + "/rules/branches/{branch}")
def _(repo, call, branch):
    return 200, [{"type": rule} for rule in _page(call, repo.rules)]


@route("GET", REPO + "/pages", "pages")
def _(repo, call):
    return 200, {"build_type": _found(repo.pages), "public": repo.pages_are_public}


def _found(thing):
    if not thing:
        raise Refusal(404, "Not Found")
    return thing


def _run(repo, id):
    status = _found(repo.runs.get(id))
    conclusion = repo.conclusions.get(id, "success") if status == "completed" else None
    return {"status": status, "conclusion": conclusion}


def _issue(repo, number):
    if int(number) in repo.deleted:
        raise Refusal(410, "This issue was deleted")
    return _found(repo.issues.get(int(number)))


def _unlocked(repo, number):
    if (issue := _issue(repo, number)).locked:
        raise Refusal(403, "Unable to create comment because issue is locked.")
    return issue


def _comment_by_id(repo, id):
    return _found(next((comment for comment in repo.comments() if comment.id == int(id)), None))


def _texts(call):
    texts = {name: call.body[name] for name in _LONGEST if name in call.body}
    if any(not 0 < len(text.strip()) <= _LONGEST[name] for name, text in texts.items()):
        raise Refusal(422, "Validation Failed")
    return texts


def _page(call, items):
    size, page = min(int(call.query.get("per_page", 30)), 100), int(call.query.get("page", 1))
    return items[(page - 1) * size : page * size]


def _react(repo, call, post):
    is_new = repo.react(call.user, post, call.body["content"])
    return 201 if is_new else 200, {"content": call.body["content"]}


def _user(user):
    return user and {"id": user.id, "login": user.login, "type": "Bot" if user.bot else "User"}


def _comment(repo, comment):
    kind = "pull" if repo.issues[comment.issue].head else "issues"
    return {
        "id": comment.id,
        "user": _user(comment.user),
        "body": comment.body,
        "created_at": stamp(comment.created),
        "updated_at": stamp(comment.updated),
        "issue_url": f"https://api.github.com/repos/{repo.name}/issues/{comment.issue}",
        "html_url": f"{repo.url}/{kind}/{comment.issue}#issuecomment-{comment.id}",
    }


def _pull(pull):
    ends = {"head": pull.head, "base": "main"}
    sides = {end: {"ref": ref, "repo": {"id": 1}} for end, ref in ends.items()}
    return {"number": pull.number} | sides
