"""Requests to GitHub through PyGithub, and what each failure means.

PyGithub's objects fetch missing attributes unasked and its default policy sends a failed POST
again, so this uses its requester alone, with retries and pauses off.
"""

import json
import re
import time
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any
from urllib.parse import urljoin

import requests
from github import Auth, Github
from github.Requester import Requester

from transjury.github import ForbiddenError, RateLimitError, TrackerError

PAGE_SIZE = 100
# Seconds to wait before each try of a read, and the page size it asks for: GitHub gives up on
# a query after ten seconds, so one that was too heavy would only fail again.
_READ_TRIES = ((0, PAGE_SIZE), (0.2, PAGE_SIZE), (1, 25), (2, 5))
_TIMEOUT_SECONDS = 20
_RATE_LIMITED = re.compile(r"(?i)rate.limit|submitted too quickly|abuse detection")
_LACKS_PERMISSION = "Resource not accessible"

Json = Any


class NotFoundError(TrackerError):
    """`path` leads to what a GraphQL query did not find."""

    def __init__(self, message: str, path: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.path = tuple(path)


class _PassingError(TrackerError):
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
        return _retried(lambda size: self._send("GET", self._url(path), parameters))

    def get_all(self, path: str, key: str = "") -> Iterator[Json]:
        """The items of every page. Some lists come under a `key`."""
        page, more = 1, True
        while more:
            answer = self.get(path, per_page=PAGE_SIZE, page=page)
            items = answer[key] if key else answer
            yield from items
            page, more = page + 1, len(items) == PAGE_SIZE

    def write(self, verb: str, path: str, **body: Json) -> Json:
        return self._send(verb, self._url(path), body=body)

    def query(self, query: str, **variables: Json) -> Json:
        """Read by GraphQL. `$owner`, `$name` and `$size` are filled in."""
        variables |= {"owner": self.owner, "name": self._name}
        return _retried(lambda size: self._query(query, variables | {"size": size}))

    def _query(self, query: str, variables: Json) -> Json:
        answer = self._send(
            "POST", self._graphql_url, body={"query": query, "variables": variables}
        )
        # Data that comes with errors is partial, and a vote missing from it would be lost.
        if not (errors := answer.get("errors")) and answer.get("data"):
            return answer["data"]
        first = errors[0] if errors else {}
        reason = self._reason("a query", f"{first.get('message', 'no data')}")
        if _RATE_LIMITED.search(json.dumps(errors)):
            raise RateLimitError(reason)
        if first.get("type") == "NOT_FOUND":
            raise NotFoundError(reason, first.get("path", ()))
        if first.get("type") in ("FORBIDDEN", "INSUFFICIENT_SCOPES"):
            raise ForbiddenError(reason)
        raise _PassingError(reason)

    def _send(self, verb: str, url: str, parameters: Json = None, body: Json = None) -> Json:
        request = f"{verb} {url.removeprefix(self._rest_url)}"
        requester = self._requester(urljoin(url, "/"))
        try:
            status, headers, text = requester.requestJson(verb, url, parameters, input=body)
            if status // 100 == 2:
                return None if status == 204 else json.loads(text)
        # PyGithub raises RuntimeError for a redirect to another host.
        except (requests.RequestException, ValueError, RuntimeError) as error:
            raise _PassingError(self._reason(request, f"no usable answer ({error})")) from None
        reason = self._reason(request, f"{status} {_message(text)}")
        limited = "retry-after" in headers or _RATE_LIMITED.search(text)
        if status == 429 or (status in (403, 422) and limited):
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
        raise _PassingError(reason) if status >= 500 else TrackerError(reason)

    def _url(self, path: str) -> str:
        inside = f"/repos/{self.repository}/{path}".rstrip("/")
        return self._rest_url + (path if path.startswith("/") else inside)

    def _reason(self, request: str, answer: str) -> str:
        answer = " ".join(answer.replace(self._token, "***").split())[:400].rstrip(".")
        return f"GitHub answered {request} with: {answer}."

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
    for pause, size in _READ_TRIES:
        time.sleep(pause)
        try:
            return read(size)
        except _PassingError as error:
            reason = str(error)
    raise TrackerError(reason)


def _message(text: str) -> str:
    """What an error's body says. A gateway's page of HTML says nothing of use."""
    try:
        body = json.loads(text)
        return f"{body['message']} {body.get('errors') or ''}"
    except (ValueError, KeyError, TypeError):
        return ""
