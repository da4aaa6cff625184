"""A repository's settings. Those that only an admin may see raise ForbiddenError for others."""

from functools import cached_property
from urllib.parse import quote

from transjury.github.api import Api, Json, NotFoundError

# What stops a direct push, as rulesets and as classic protection name it.
_BLOCKING_RULES = {
    "code_scanning",
    "merge_queue",
    "pull_request",
    "required_deployments",
    "required_signatures",
    "required_status_checks",
    "update",
    "workflows",
}
_BLOCKING_PROTECTIONS = (
    "lock_branch",
    "required_pull_request_reviews",
    "required_signatures",
    "required_status_checks",
    "restrictions",
)

_ISSUE_POLICY = """
query($owner: String!, $name: String!) {
  repository(owner: $owner, name: $name) { issueCreationPolicy }
}"""


class RepositorySettings:
    def __init__(self, api: Api) -> None:
        self._api = api

    @property
    def default_branch(self) -> str:
        return str(self._repository["default_branch"])

    @property
    def has_issues(self) -> bool:
        return bool(self._repository["has_issues"])

    @property
    def is_private(self) -> bool:
        return bool(self._repository.get("private"))

    @property
    def has_pull_requests(self) -> bool:
        return bool(self._repository.get("has_pull_requests", True))

    @property
    def anyone_may_open_pulls(self) -> bool:
        return bool(self._repository.get("pull_request_creation_policy", "all") == "all")

    def anyone_may_open_issues(self) -> bool:
        repository = self._api.query(_ISSUE_POLICY)["repository"]
        return bool(repository["issueCreationPolicy"] != "COLLABORATORS_ONLY")

    def workflow_policies(self) -> list[Json]:
        """Return the policies in force on who may start workflows, as GitHub describes them."""
        try:
            listed = list(self._api.get_all("actions/policies", "policies"))
        except NotFoundError:
            return []  # this server has no such policies
        policies = []
        for policy in listed:
            if policy["enforcement"] != "active":
                continue
            if "rules" in policy:
                policies.append(policy)
            else:
                policies.append(self._api.get(f"actions/policies/{policy['id']}"))
        return policies

    @property
    def token_can_push(self) -> bool:
        return bool(self._repository.get("permissions", {}).get("push"))

    @cached_property
    def secret_names(self) -> set[str]:
        names = {secret["name"] for secret in self._api.get_all("actions/secrets", "secrets")}
        if self._repository["owner"]["type"] == "Organization":
            shared = self._api.get_all("actions/organization-secrets", "secrets")
            names |= {secret["name"] for secret in shared}
        return names

    def actions_enabled(self) -> bool:
        return bool(self._api.get("actions/permissions")["enabled"])

    def actions_may_open_pulls(self) -> bool:
        # One switch allows both creating and approving.
        settings = self._api.get("actions/permissions/workflow")
        return bool(settings["can_approve_pull_request_reviews"])

    def push_obstacles(self) -> list[str]:
        """Return the rules of the default branch that stop a direct push."""
        branch = quote(self.default_branch, safe="")
        if not self._api.get(f"branches/{branch}")["protected"]:
            return []
        rules = {rule["type"] for rule in self._api.get_all(f"rules/branches/{branch}")}
        blocking = rules & _BLOCKING_RULES
        if blocking:
            return sorted(blocking)
        classic = self._get_or_empty(f"branches/{branch}/protection")
        obstacles = []
        for name in _BLOCKING_PROTECTIONS:
            protection = classic.get(name)
            if protection and protection.get("enabled", True):
                obstacles.append(name)
        return obstacles

    def pages_source(self) -> str | None:
        """Return `workflow`, `legacy` for a branch, or None while Pages is off."""
        return self._field("pages", "build_type")

    def pages_are_public(self) -> bool:
        return bool(self._get_or_empty("pages").get("public"))

    def workflow_state(self, file: str) -> str | None:
        return self._field(f"actions/workflows/{file}", "state")

    def variable(self, name: str) -> str | None:
        return self._field(f"actions/variables/{name}", "value")

    @cached_property
    def _repository(self) -> Json:
        return self._api.get()

    def _field(self, path: str, name: str) -> str | None:
        value: str | None = self._get_or_empty(path).get(name)
        return value

    def _get_or_empty(self, path: str) -> Json:
        try:
            return self._api.get(path)
        except NotFoundError:
            return {}
