"""Requests to GitHub through PyGithub, and what each failure means.

PyGithub's objects fetch missing attributes unasked and its default policy sends a failed POST
again, so this uses its requester alone, with retries and pauses off.
"""

import json
import re
import time
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import count
from typing import Any
from urllib.parse import urljoin

import requests
from github import Auth, Github
from github.Requester import Requester

from transjury.github.errors import ForbiddenError, RateLimitError, TrackerError

PAGE_SIZE = 100
# Seconds to wait before each try of a read, and the page size it asks for: GitHub gives up on
# a query after ten seconds, so one that was too heavy would only fail again.
_READ_TRIES = ((0, PAGE_SIZE), (0.2, PAGE_SIZE), (1, 25), (2, 5))
_TIMEOUT_SECONDS = 20
_RATE_LIMITED = re.compile(r"(?i)rate.limit|submitted too quickly|abuse detection")
_LACKS_PERMISSION = "Resource not accessible"

Json = Any


class NotFoundError(TrackerError):
    """Something does not exist. For a GraphQL query, `path` leads to it."""

    def __init__(self, message: str, path: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.path = tuple(path)


class _TemporaryError(TrackerError):
    """The same request might succeed in a moment."""


class Api:
    """One token's access to one repository. A path that starts with `/` is outside it."""

    def __init__(self, token: str, repository: str, rest_url: str, graphql_url: str) -> None:
        self.repository = repository
        self.owner, _, self._name = repository.partition("/")
        self._token = token
        self._rest_url = rest_url.rstrip("/")
        self._graphql_url = graphql_url
        self._requester = cache(self._connect)

    def get(self, path: str = "", **parameters: str | int) -> Json:
        """Read by REST, trying again after a temporary failure."""
        return _retried(lambda size: self._send("GET", self._url(path), parameters))

    def get_all(self, path: str, key: str = "") -> Iterator[Json]:
        """Yield the items of every page. Some lists come under a `key`."""
        for page in count(1):
            answer = self.get(path, per_page=PAGE_SIZE, page=page)
            items = answer[key] if key else answer
            yield from items
            if len(items) != PAGE_SIZE:
                return

    def write(self, verb: str, path: str, **body: Json) -> Json:
        """Write by REST. It is never tried again, because a failed write may have taken effect."""
        return self._send(verb, self._url(path), body=body)

    def query(self, query: str, **variables: Json) -> Json:
        """Read by GraphQL. `$owner`, `$name` and `$size` are filled in."""
        variables |= {"owner": self.owner, "name": self._name}
        return _retried(lambda size: self._query(query, variables | {"size": size}))

    def _query(self, query: str, variables: Json) -> Json:
        body = {"query": query, "variables": variables}
        answer = self._send("POST", self._graphql_url, body=body)
        errors = answer.get("errors")
        # Data that comes with errors is partial, and a vote missing from it would be lost.
        if errors:
            raise self._query_error(errors)
        if not answer.get("data"):
            raise _TemporaryError(self._reason("a query", "no data"))
        return answer["data"]

    def _query_error(self, errors: list[Json]) -> TrackerError:
        """Return the error that stands for a GraphQL answer's `errors`."""
        first = errors[0]
        reason = self._reason("a query", str(first.get("message", "no data")))
        if _RATE_LIMITED.search(json.dumps(errors)):
            return RateLimitError(reason)
        if first.get("type") == "NOT_FOUND":
            return NotFoundError(reason, first.get("path", ()))
        if first.get("type") in ("FORBIDDEN", "INSUFFICIENT_SCOPES"):
            return ForbiddenError(reason)
        return _TemporaryError(reason)

    def _send(self, verb: str, url: str, parameters: Json = None, body: Json = None) -> Json:
        """Send one request and return its JSON, or raise the error that its failure means."""
        request = f"{verb} {url.removeprefix(self._rest_url)}"
        requester = self._requester(urljoin(url, "/"))
        try:
            status, headers, text = requester.requestJson(verb, url, parameters, input=body)
            if status == 204:
                return None
            if 200 <= status < 300:
                return json.loads(text)
        # PyGithub raises RuntimeError for a redirect to another host.
        except (requests.RequestException, ValueError, RuntimeError) as error:
            raise _TemporaryError(self._reason(request, f"no usable answer ({error})")) from None
        reason = self._reason(request, f"{status} {_message(text)}")
        mentions_limit = "retry-after" in headers or _RATE_LIMITED.search(text)
        if status == 429 or (status in (403, 422) and mentions_limit):
            raise RateLimitError(reason)
        writes_to_issue = verb != "GET" and url.startswith(self._url("issues"))
        if status == 403 and writes_to_issue and _LACKS_PERMISSION in text:
            # Not ForbiddenError: a caller would take that for a locked issue, and drop its reply.
            raise TrackerError(
                f"{reason} The job needs 'issues: write' and 'pull-requests: write'."
            )
        if status in (403, 410):
            raise ForbiddenError(reason)
        if status == 404:
            raise NotFoundError(reason)
        if status >= 500:
            raise _TemporaryError(reason)
        raise TrackerError(reason)

    def _url(self, path: str) -> str:
        if path.startswith("/"):
            return self._rest_url + path
        return f"{self._rest_url}/repos/{self.repository}/{path}".rstrip("/")

    def _reason(self, request: str, answer: str) -> str:
        """Describe a failure in one short line, without the token."""
        answer = answer.replace(self._token, "***")
        line = " ".join(answer.split())[:400].rstrip(".")
        return f"GitHub answered {request} with: {line}."

    def _connect(self, origin: str) -> Requester:
        return Github(
            auth=Auth.Token(self._token),
            base_url=origin,
            user_agent="transjury",
            timeout=_TIMEOUT_SECONDS,
            retry=0,
            seconds_between_requests=None,
            seconds_between_writes=None,
        ).requester


def _retried(read: Callable[[int], Json]) -> Json:
    """Call `read` with a page size until it succeeds, or the tries are used up."""
    for pause, size in _READ_TRIES:
        time.sleep(pause)
        try:
            return read(size)
        except _TemporaryError as error:
            reason = str(error)
    raise TrackerError(reason)


def _message(text: str) -> str:
    """Return the message in an error's body. A gateway's page of HTML has none."""
    try:
        body = json.loads(text)
        return f"{body['message']} {body.get('errors') or ''}"
    except (ValueError, KeyError, TypeError):
        return ""
