"""What only GitHub can tell. Nothing here writes."""

from collections.abc import Callable, Iterator
from functools import partial

from transjury.github import ForbiddenError, Reader, TrackerError
from transjury.github.github.api import NotFoundError
from transjury.github.github.settings import Settings
from transjury.records.config import Config
from transjury.records.issues import LABELS
from transjury.setup.doctor import Finding, Outcome, verdict
from transjury.setup.doctor.keys import SECRETS_PAGE, check_keys
from transjury.setup.doctor.policies import check_policies

OWN_TOKEN = "TRANSJURY_TOKEN"
_ACTIONS_PAGE = "Settings > Actions > General"
_SCHEDULE_COST = (
    "This repository is private, so GitHub bills each job in whole minutes. The hourly schedule "
    "uses at least 744 minutes in a 31-day month, even when nothing happens. To use fewer, change "
    "the cron line of .github/workflows/schedule.yml."
)


def check_repository(config: Config, tracker: Reader, settings: Settings) -> Iterator[Finding]:
    try:
        is_private = settings.is_private
    except TrackerError as error:
        advice = f"Set GITHUB_TOKEN to a token that can read {tracker.url}."
        yield Finding("FAIL", "GitHub", f"{error} {advice}")
        return
    checks: dict[str, Callable[[], Outcome]] = {
        "Issues": partial(_issues, settings, tracker.url),
        "Actions": partial(_actions, settings),
        "Policies": lambda: check_policies(settings.workflow_policies()),
        "Commands": partial(_workflow, settings, "sync.yml"),
        "Schedule": partial(_workflow, settings, "schedule.yml"),
        "Runs": partial(_workflow, settings, "work.yml"),
        "Labels": partial(_labels, tracker),
        "Pull requests": partial(_pulls, settings),
        "Branch": partial(_branch, settings),
        "Pages": partial(_pages, settings),
        "Keys": lambda: check_keys(config, settings.secret_names, "on GitHub"),
    }
    yield from (_asking(subject, check) for subject, check in checks.items())
    if is_private:
        yield Finding("ok", "Minutes", _SCHEDULE_COST)


def check_own_token(settings: Settings) -> Finding:
    advice = f"Give {OWN_TOKEN} write access to this repository's contents and pull requests."
    try:
        return verdict("Token", settings.token_can_push, f"{OWN_TOKEN} may push.", advice)
    except TrackerError as error:
        return Finding("FAIL", "Token", f"{error} {advice}")


def _asking(subject: str, check: Callable[[], Outcome]) -> Finding:
    try:
        return verdict(subject, *check())
    except (ForbiddenError, NotFoundError):
        return Finding("skip", subject, "Set GITHUB_TOKEN to an admin's token to check this.")
    except TrackerError as error:
        return Finding("FAIL", subject, f"{error} Try again later.")


def _issues(settings: Settings, url: str) -> Outcome:
    page = "Settings > General > Features > Issues"
    if not settings.has_issues:
        return False, "", f"Turn on {page}."
    return (
        settings.anyone_may_open_issues(),
        f"Open at {url}/issues.",
        f"Only collaborators may open issues, so volunteers cannot send forms. Allow everyone "
        f"under {page}.",
    )


def _actions(settings: Settings) -> Outcome:
    advice = f"Allow actions under {_ACTIONS_PAGE} > Actions permissions."
    return settings.actions_enabled(), "Enabled.", advice


def _workflow(settings: Settings, file: str) -> Outcome:
    state = settings.workflow_state(file)
    if state in (None, "deleted"):
        advice = f"Push .github/workflows/{file} to {settings.default_branch}."
    else:
        why = " after 60 days without activity" if state == "disabled_inactivity" else ""
        page = f"Actions > {file.removesuffix('.yml')}"
        advice = f"{file} was disabled{why}. Choose {page} > Enable workflow."
    return state == "active", f"{file} is enabled.", advice


def _labels(tracker: Reader) -> Outcome:
    present = {name.casefold() for name in tracker.label_names()}
    absent = ", ".join(label.name for label in LABELS if label.name not in present)
    advice = f"Missing: {absent}. The bot creates them after the next push, or add them by hand."
    return not absent, "All exist.", advice


def _pulls(settings: Settings) -> Outcome:
    page = "Settings > General > Features > Pull requests"
    if not settings.has_pull_requests:
        return False, "", f"The bot proposes entries as pull requests. Turn on {page}."
    if not settings.anyone_may_open_pulls:
        return (
            OWN_TOKEN in settings.secret_names,
            f"They are opened with {OWN_TOKEN}.",
            "Only collaborators may open pull requests, which may shut the bot out. Allow "
            f"everyone under {page}, or add a collaborator's token as the secret {OWN_TOKEN}.",
        )
    if settings.actions_may_open_pulls():
        return True, "Actions may open them.", ""
    return (
        OWN_TOKEN in settings.secret_names,
        f"They are opened with {OWN_TOKEN}.",
        f"Under {_ACTIONS_PAGE}, turn on 'Allow GitHub Actions to create and approve pull "
        "requests'.",
    )


def _branch(settings: Settings) -> Outcome:
    branch = settings.default_branch
    if not (rules := ", ".join(settings.push_obstacles())):
        return True, f"The bot may push to {branch}.", ""
    return (
        OWN_TOKEN in settings.secret_names,
        f"{branch} is protected, and {OWN_TOKEN} is set. Its owner must be allowed to bypass that.",
        f"{branch} refuses the bot's pushes ({rules}). Under {SECRETS_PAGE}, add {OWN_TOKEN}: a "
        "token that may bypass those rules. Or lift them under Settings > Branches or Rules.",
    )


def _pages(settings: Settings) -> Outcome:
    if settings.pages_source() == "workflow":
        return True, "The dashboard is deployed by Actions.", ""
    try:
        unwanted = settings.variable("TRANSJURY_PAGES") == "false"
    except ForbiddenError:
        unwanted = False
    return (
        unwanted,
        "The dashboard is turned off by TRANSJURY_PAGES.",
        "Under Settings > Pages, set the source to GitHub Actions. For no dashboard, set the "
        "variable TRANSJURY_PAGES to false.",
    )
