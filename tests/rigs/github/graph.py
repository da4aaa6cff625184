"""GraphQL, run by graphql-core on GitHub's schema, or on an excerpt where that is not installed."""

from datetime import datetime
from functools import cache, partial

from graphql import FragmentSpreadNode, GraphQLError, build_schema, execute_sync, parse, validate
from graphql.utilities import value_from_ast_untyped

from tests.rigs.github.state import stamp

_CONTENT = {"+1": "THUMBS_UP", "-1": "THUMBS_DOWN"}
_CHANGES = {"A": "ADDED", "M": "MODIFIED", "D": "DELETED"}


class NotFound(Exception):
    pass


def answer(repo, call, schema_path):
    """Raises on a query that GitHub would refuse."""
    schema, document = _checked(schema_path, call.body["query"])
    root = {
        "viewer": _actor(call.user),
        "repository": lambda info, owner, name, **_: _repository(repo, f"{owner}/{name}"),
    }
    result = execute_sync(schema, document, root, variable_values=call.body["variables"])
    errors = []
    for error in result.errors or ():
        if not isinstance(error.original_error, NotFound):
            raise error
        errors.append({"type": "NOT_FOUND", "path": error.path, "message": error.message})
    return {"data": result.data} | ({"errors": errors} if errors else {})


def points(call):
    """What GitHub charges: the most requests that the query's lists could need, in hundreds."""
    operation, *definitions = parse(call.body["query"]).definitions
    fragments = {fragment.name.value: fragment for fragment in definitions}

    def requests(node):
        if isinstance(node, FragmentSpreadNode):
            node = fragments[node.name.value]
        inside = sum(map(requests, node.selection_set.selections)) if node.selection_set else 0
        for argument in getattr(node, "arguments", None) or ():
            if argument.name.value == "first":
                return 1 + inside * value_from_ast_untyped(argument.value, call.body["variables"])
        return inside

    return max(1, round(requests(operation) / 100))


@cache
def load_schema(path):
    # GitHub's schema breaks a few of the specification's rules.
    return build_schema(path.read_text(encoding="utf-8"), assume_valid=True, no_location=True)


@cache
def _checked(schema_path, query):
    schema, document = load_schema(schema_path), parse(query)
    for error in validate(schema, document):
        raise error
    return schema, document


def _repository(repo, name):
    if name != repo.name:
        raise NotFound(f"Could not resolve to a Repository with the name '{name}'.")

    def issues(info, states=None, filterBy=None, orderBy=None, **page):
        filters = {"states": states, "since": None} | (filterBy or {})
        since = filters["since"] and datetime.fromisoformat(filters["since"])
        found = {
            number: issue
            for number, issue in repo.issues.items()
            if not issue.head and ("OPEN" if issue.open else "CLOSED") in filters["states"]
            if not since or issue.updated >= since
        }
        return _connection(found, lambda issue: _issue(repo, issue))(info, **page)

    def numbered(info, number):
        if number not in repo.issues:
            raise NotFound(f"Could not resolve to an issue or pull request with number {number}.")
        return _issue(repo, repo.issues[number])

    return {
        "issues": issues,
        "issueOrPullRequest": numbered,
        "pullRequest": numbered,
        "issueCreationPolicy": repo.issue_policy,
    }


def _connection(by_key, show):
    def page(info, first, after=None, **defaults):
        if not 1 <= first <= 100:
            raise GraphQLError("Requested records must be between 1 and 100.")
        keys = [key for key in by_key if after is None or key > int(after)]
        end = str(keys[:first][-1]) if keys else None
        return {
            "nodes": [show(by_key[key]) for key in keys[:first]],
            "pageInfo": {"hasNextPage": len(keys) > first, "endCursor": end},
        }

    return page


def _issue(repo, issue):
    return {
        "__typename": "PullRequest" if issue.head else "Issue",
        "number": issue.number,
        "title": issue.title,
        "body": issue.body or "",
        "closed": not issue.open,
        "locked": issue.locked,
        "createdAt": stamp(issue.created),
        "author": _actor(issue.user),
        "labels": _connection(dict(enumerate(issue.labels)), lambda name: {"name": name}),
        "reactions": _connection(dict(enumerate(issue.reactions)), partial(_reaction, repo)),
        "comments": _connection({comment.id: comment for comment in issue.comments}, _comment),
        "headRefOid": lambda info: repo.git("rev-parse", issue.head),
        "files": issue.head and _connection(_changes(repo, issue), dict),
    }


def _changes(repo, pull):
    lines = repo.git("diff", "--name-status", "--no-renames", f"main...{pull.head}").splitlines()
    return dict(enumerate({"changeType": _CHANGES[line[0]], "path": line[2:]} for line in lines))


def _reaction(repo, reaction):
    user = reaction.user
    if user and user.bot and not repo.names_reacting_bots:
        user = None
    return {
        "content": _CONTENT.get(reaction.emoji, reaction.emoji.upper()),
        "createdAt": stamp(reaction.created),
        # The schema types this as User, even for a bot.
        "user": user and _actor(user) | {"login": user.login},
    }


def _comment(comment):
    return {
        "fullDatabaseId": str(comment.id),
        "body": comment.body,
        "createdAt": stamp(comment.created),
        "lastEditedAt": stamp(comment.edited),
        "isMinimized": comment.hidden,
        "author": _actor(comment.user),
        "editor": _actor(comment.editor),
    }


def _actor(user):
    return user and {
        "__typename": "Bot" if user.bot else "User",
        "login": user.login.removesuffix("[bot]"),
        "databaseId": user.id,
        "createdAt": stamp(user.created),
    }
