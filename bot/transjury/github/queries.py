"""The GraphQL queries. Each asks for `viewer`, so that knowing our own account costs no request."""

from collections.abc import Iterable

_ACTOR = """
fragment actor on Actor {
  __typename
  login
  ... on User { databaseId createdAt }
  ... on Bot { databaseId createdAt }
}"""
_REACTIONS = """
fragment reactions on ReactionConnection {
  pageInfo { hasNextPage endCursor }
  nodes { content createdAt user { ...actor } }
}"""
_COMMENTS = """
fragment comments on IssueCommentConnection {
  pageInfo { hasNextPage endCursor }
  nodes {
    fullDatabaseId body createdAt lastEditedAt isMinimized
    author { ...actor }
    editor { ...actor }
  }
}"""
_ISSUE_FIELDS = """
  __typename number title body closed locked createdAt
  author { ...actor }
  labels(first: 100) { nodes { name } }
"""
_WHOLE_ISSUE = (
    _ISSUE_FIELDS + "reactions(first: 100) { ...reactions } comments(first: 100) { ...comments }"
)


def _query(variables: str, selection: str, *fragments: str) -> str:
    """Return a query for `selection` on the repository. `variables` declares what it uses."""
    return f"""
query($owner: String!, $name: String!, {variables}) {{
  viewer {{ databaseId }}
  repository(owner: $owner, name: $name) {{ {selection} }}
}}{"".join(fragments)}"""


def _issues(filters: str, fields: str) -> str:
    """Select one page of issues, oldest first."""
    order = "orderBy: {field: CREATED_AT, direction: ASC}"
    page = f"pageInfo {{ hasNextPage endCursor }} nodes {{ {fields} }}"
    return f"issues(first: $size, after: $after, {order}, {filters}) {{ {page} }}"


def _numbered(fields: str) -> str:
    """Select the issue or pull request that has `$number`."""
    either = f"... on Issue {{ {fields} }} ... on PullRequest {{ {fields} }}"
    return f"issueOrPullRequest(number: $number) {{ {either} }}"


def _more(name: str, fragment: str) -> str:
    """Return the query for one page of the list with this name, on one issue."""
    selection = _numbered(f"{name}(first: $size, after: $after) {{ ...{name} }}")
    return _query("$number: Int!, $size: Int!, $after: String", selection, _ACTOR, fragment)


def numbered_issues(numbers: Iterable[int]) -> str:
    """Return the query for these issues. The answer holds issue 12 under the key `issue12`."""
    selections = []
    for number in numbers:
        selections.append(f"issue{number}: issueOrPullRequest(number: {number}) {{ ...whole }}")
    whole = f"\nfragment whole on Issue {{ {_WHOLE_ISSUE} }}"
    return _query("", " ".join(selections), whole, _ACTOR, _REACTIONS, _COMMENTS)


VIEWER = "query { viewer { databaseId } }"
OPEN_ISSUES = _query(
    "$size: Int!, $after: String, $since: DateTime",
    _issues("filterBy: {states: OPEN, since: $since}", _WHOLE_ISSUE),
    _ACTOR,
    _REACTIONS,
    _COMMENTS,
)
CLOSED_ISSUES = _query(
    "$size: Int!, $after: String, $since: DateTime",
    _issues("filterBy: {states: CLOSED, since: $since}", _ISSUE_FIELDS),
    _ACTOR,
)
ISSUE = _query("$number: Int!", _numbered(_WHOLE_ISSUE), _ACTOR, _REACTIONS, _COMMENTS)
# The later pages of an issue's reactions and comments.
MORE = {"reactions": _more("reactions", _REACTIONS), "comments": _more("comments", _COMMENTS)}
PULL_FILES = _query(
    "$number: Int!, $size: Int!, $after: String",
    """pullRequest(number: $number) {
      headRefOid
      files(first: $size, after: $after) {
        pageInfo { hasNextPage endCursor }
        nodes { path changeType }
      }
    }""",
)
