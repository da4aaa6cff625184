"""Whether an Actions policy keeps the bot's workflows from starting."""

from fnmatch import fnmatch

from transjury.github.api import Json
from transjury.setup.doctor.results import Diagnosis, fail, ok

# The events that each workflow needs.
_EVENTS = {
    "sync.yml": ("issues", "issue_comment", "push", "workflow_dispatch"),
    "schedule.yml": ("schedule",),
    "work.yml": ("workflow_dispatch",),
    "pages.yml": ("workflow_dispatch",),
    "validate.yml": ("pull_request", "push"),
}
_ACTIONS_BOT_ID = 41898282


def check_policies(policies: list[Json]) -> Diagnosis:
    """Check the policies that `RepositorySettings.workflow_policies` returns."""
    problems = []
    for policy in policies:
        for workflow in _EVENTS:
            if _applies_to(policy, workflow):
                problems += _obstacles(policy, workflow)
    if problems:
        return fail(" ".join([*problems, "Change this under Settings > Actions > Policies."]))
    return ok("No policy keeps a workflow from starting.")


def _applies_to(policy: Json, workflow: str) -> bool:
    conditions = policy.get("conditions") or {}
    paths = conditions.get("workflow_path", {})
    included = paths.get("include") or ["~ALL"]
    if _matches(workflow, paths.get("exclude", [])):
        return False
    return "~ALL" in included or _matches(workflow, included)


def _matches(workflow: str, patterns: list[str]) -> bool:
    return any(fnmatch(f".github/workflows/{workflow}", pattern) for pattern in patterns)


def _obstacles(policy: Json, workflow: str) -> list[str]:
    """Return a sentence for each rule of the policy that is in this workflow's way."""
    found = []
    subject = f"The policy '{policy['name']}'"
    for rule in policy.get("rules", []):
        parameters = rule.get("parameters", {})
        if rule["type"] == "restrict_action_events":
            allowed = parameters.get("allowed_events", [])
            blocked = [event for event in _EVENTS[workflow] if event not in allowed]
            if blocked:
                found.append(f"{subject} blocks {workflow} on {', '.join(blocked)}.")
        elif rule["type"] == "restrict_actions_actors":
            actors = [actor["id"] for actor in parameters.get("allowed_actors", [])]
            if workflow == "sync.yml":
                found.append(
                    f"{subject} keeps volunteers' forms and commands from starting sync.yml."
                )
            elif "workflow_dispatch" in _EVENTS[workflow] and _ACTIONS_BOT_ID not in actors:
                found.append(f"{subject} keeps github-actions[bot] from starting {workflow}.")
    return found
