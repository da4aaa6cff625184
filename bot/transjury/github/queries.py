"""The GraphQL queries. Each asks for `viewer`, so that knowing our own account costs no request."""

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
_HEAD = """
  __typename number title body closed locked createdAt
  author { ...actor }
  labels(first: 100) { nodes { name } }
"""
_WHOLE = _HEAD + "reactions(first: 100) { ...reactions } comments(first: 100) { ...comments }"


def _query(variables: str, selection: str, *fragments: str) -> str:
    return f"""
query($owner: String!, $name: String!, {variables}) {{
  viewer {{ databaseId }}
  repository(owner: $owner, name: $name) {{ {selection} }}
}}{"".join(fragments)}"""


def _issues(filters: str, fields: str) -> str:
    order = "orderBy: {field: CREATED_AT, direction: ASC}"
    page = f"pageInfo {{ hasNextPage endCursor }} nodes {{ {fields} }}"
    return f"issues(first: $size, after: $after, {order}, {filters}) {{ {page} }}"


def _numbered(fields: str) -> str:
    either = f"... on Issue {{ {fields} }} ... on PullRequest {{ {fields} }}"
    return f"issueOrPullRequest(number: $number) {{ {either} }}"


VIEWER = "query { viewer { databaseId } }"
OPEN_ISSUES = _query(
    "$size: Int!, $after: String", _issues("states: OPEN", _WHOLE), _ACTOR, _REACTIONS, _COMMENTS
)
CLOSED_ISSUES = _query(
    "$size: Int!, $after: String, $since: DateTime",
    _issues("filterBy: {states: CLOSED, since: $since}", _HEAD),
    _ACTOR,
)
ISSUE = _query("$number: Int!", _numbered(_WHOLE), _ACTOR, _REACTIONS, _COMMENTS)
MORE = {
    part: _query(
        "$number: Int!, $size: Int!, $after: String",
        _numbered(f"{part}(first: $size, after: $after) {{ ...{part} }}"),
        _ACTOR,
        fragment,
    )
    for part, fragment in (("reactions", _REACTIONS), ("comments", _COMMENTS))
}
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
