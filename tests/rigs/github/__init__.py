"""A stateful GitHub on the loopback address, for real PyGithub and a real bare remote.

with LoopbackGitHub(remote) as github:
    github.comment(github.user("mei", role="write"), github.open_issue(None), "/help")
    github.fail("POST .*/comments", after=True)
    cli("--root", checkout, "sync", env=github.environ)

A request or an answer that breaks GitHub's contracts fails the `with` block.
"""

import json
import re
import sys
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

from tests.rigs.github import contracts, graph
from tests.rigs.github.rest import REPO, ROUTES, Refusal
from tests.rigs.github.state import ACTIONS, Repository, User

TOKEN = "ghs_loopback0123456789"
_PRIMARY = "API rate limit exceeded for installation."
_SECONDARY = "You have exceeded a secondary rate limit and have been temporarily blocked."


@dataclass
class Call:
    verb: str
    path: str
    query: dict
    body: dict | None
    user: User | None
    at: float
    scope: str = ""
    status: int | None = None

    @property
    def is_write(self):
        return self.verb != "GET" and self.path != "/graphql"

    def __str__(self):
        return f"{self.verb} {self.path}"


@dataclass
class Fault:
    """With `after`, the request takes effect first. No status means a dropped connection."""

    status: int | None = 502
    after: bool = False
    body: object = "<html>Bad gateway</html>"
    headers: dict = field(default_factory=dict)


class LoopbackGitHub(Repository):
    """`calls` lists every request. `interfere(call)` runs before each, and may return a Fault."""

    def __init__(self, remote=None, *, strict=None):
        super().__init__(remote)
        self.strict = contracts.installed() if strict is None else strict
        self.tokens = {TOKEN: ACTIONS}
        self.calls = []
        self.interfere = lambda call: None
        self.hourly_limits = {"rest": 1_000, "graphql": 1_000}
        self.content_limits = {60: 80, 3_600: 500}  # seconds: writes
        self._planned, self._violations = [], []

    def __enter__(self):
        graph.load_schema(self._schema)
        self._http = _Http(("127.0.0.1", 0), _Handler)
        self._http.rig = self
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        self.api_url = f"http://127.0.0.1:{self._http.server_port}"
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()
        assert not self._violations, "\n".join(self._violations)

    @property
    def environ(self):
        return {
            "GITHUB_TOKEN": TOKEN,
            "GITHUB_REPOSITORY": self.name,
            "GITHUB_API_URL": self.api_url,
            "GITHUB_GRAPHQL_URL": f"{self.api_url}/graphql",
        }

    @property
    def writes(self):
        return [call for call in self.calls if call.is_write]

    def token_of(self, user):
        self.tokens[token := f"ghp_loopback{user.id}"] = user
        return token

    def fail(self, pattern, *, times=1, **fault):
        """Spoil the next requests whose `VERB /path` matches."""
        self._planned += [(pattern, lambda: Fault(**fault))] * times

    def before(self, pattern, action):
        """Have something happen just before the next request that matches."""
        self._planned.append((pattern, action))

    def serve(self, call):
        with self.lock:
            self.calls.append(call)
            due = next((p for p in self._planned if re.fullmatch(p[0], str(call))), None)
            if due:
                self._planned.remove(due)
            fault = due[1]() if due else self.interfere(call)
            if not isinstance(fault, Fault):
                return self._take_effect(call)
            if fault.after:
                self._take_effect(call)
            return fault.status, fault.body, fault.headers

    @property
    def _schema(self):
        return contracts.SCHEMA if self.strict else contracts.EXCERPT

    def _take_effect(self, call):
        try:
            (call.status, body), headers = self._answer(call), {}
        except Refusal as refusal:
            call.status, body, headers = refusal.status, refusal.body, refusal.headers
        except Exception as error:
            self._violations.append(f"{call}: {error!r}")
            call.status, body, headers = 400, {"message": repr(error)}, {}
        return call.status, body, headers

    def _answer(self, call):
        if call.user is None:
            raise Refusal(401, "Bad credentials")
        if call.path == "/graphql":
            if self._count(3_600, lambda c: c.path == "/graphql") >= self.hourly_limits["graphql"]:
                return 200, {"errors": [{"type": "RATE_LIMITED", "message": _PRIMARY}]}
            return 200, graph.answer(self, call, self._schema)
        if self._count(3_600, lambda c: c.path != "/graphql") >= self.hourly_limits["rest"]:
            raise Refusal(403, _PRIMARY, {"x-ratelimit-remaining": "0"})
        for seconds, most in self.content_limits.items():
            if call.is_write and self._count(seconds, lambda c: c.is_write) >= most:
                raise Refusal(403, _SECONDARY, {"retry-after": "60"})
        return self._route(call)

    def _count(self, seconds, wanted):
        served = (call for call in self.calls if call.status and call.status < 400)
        start = self.now().timestamp() - seconds
        return sum(call.at > start and wanted(call) for call in served)

    def _route(self, call):
        for verb, template, pattern, scope, answer in ROUTES:
            if verb == call.verb and (match := pattern.fullmatch(call.path)):
                steps, call.scope = [unquote(step) for step in match.groups()], scope
                if template.startswith(REPO) and f"{steps.pop(0)}/{steps.pop(0)}" != self.name:
                    raise Refusal(404, "Not Found")
                if scope == "administration" and self.roles.get(call.user.login) != "admin":
                    raise Refusal(403, "Resource not accessible by integration")
                if self.strict:
                    contracts.check_request(call, template)
                status, body = answer(self, call, *steps)
                if self.strict:
                    contracts.check_answer(call, template, status, body)
                return status, body
        raise LookupError("no such operation here")


class _Http(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):  # a cancelled run
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        rig, url = self.server.rig, urlsplit(self.path)
        content = self.rfile.read(length := int(self.headers.get("content-length", 0)))
        user = rig.tokens.get(self.headers.get("authorization", "").rpartition(" ")[2])
        if len(content) < length:
            return
        sent = dict(parse_qsl(url.query)), json.loads(content or "null")
        call = Call(self.command, url.path, *sent, user, rig.now().timestamp())
        status, body, headers = rig.serve(call)
        if status is None:
            self.close_connection = True
            return
        text = body if isinstance(body, str) else json.dumps(body, ensure_ascii=False)
        # A lone surrogate goes out as JSON's escape for it.
        data = b"" if body is None else text.encode(errors="backslashreplace")
        self.send_response(status)
        usual = {"content-type": "application/json; charset=utf-8", "content-length": len(data)}
        for name, value in (usual | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    do_POST = do_PATCH = do_GET

    def log_message(self, *_):
        pass
