"""The connection to GitHub, from the variables that Actions sets."""

import os
import re

from transjury.github.api import Api
from transjury.github.tracker import GitHubTracker
from transjury.records.errors import UserError

_WEB_ADDRESS = r"https?://[\w.-]+(:\d{1,5})?(/\S*)?"


def connect(token_variable: str = "GITHUB_TOKEN", repository: str = "") -> GitHubTracker:
    """Return a tracker, without sending a request. `repository` is the default for its name."""
    token = _variable(token_variable, r"[!-~]+", "a GitHub token, such as 'gh auth token' prints")
    name = _variable("GITHUB_REPOSITORY", r"[\w.-]+/[\w.-]+", "OWNER/NAME", repository)
    server = _variable("GITHUB_SERVER_URL", _WEB_ADDRESS, "a URL", "https://github.com")
    rest = _variable("GITHUB_API_URL", _WEB_ADDRESS, "a URL", "https://api.github.com")
    # Enterprise Server has REST at /api/v3 and GraphQL at /api/graphql.
    beside_rest = rest.rstrip("/").removesuffix("/v3") + "/graphql"
    graphql = _variable("GITHUB_GRAPHQL_URL", _WEB_ADDRESS, "a URL", beside_rest)
    return GitHubTracker(Api(token, name, rest, graphql), f"{server.rstrip('/')}/{name}")


def _variable(name: str, pattern: str, meaning: str, default: str = "") -> str:
    """Return an environment variable. An error does not quote it, as it may be a secret."""
    value = os.environ.get(name, "").strip() or default
    if not value:
        raise UserError(f"{name} is not set. Set it to {meaning}.")
    if not re.fullmatch(pattern, value):
        raise UserError(f"{name} is malformed. Set it to {meaning}.")
    return value
