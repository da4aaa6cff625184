"""The checks of the repository's settings on GitHub. Nothing here writes."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from transjury.github import ForbiddenError, Reader, TrackerError
from transjury.github.api import NotFoundError
from transjury.github.settings import RepositorySettings
from transjury.records.config import Config
from transjury.records.issues import LABELS
from transjury.setup.doctor.keys import SECRETS_PAGE, check_keys
from transjury.setup.doctor.policies import check_policies
from transjury.setup.doctor.results import Diagnosis, Line, fail, ok, skip

OWN_TOKEN = "TRANSJURY_TOKEN"
_ACTIONS_PAGE = "Settings > Actions > General"
_FEATURES_PAGE = "Settings > General > Features"
_SCHEDULE_COST = (
    "This repository is private, so GitHub bills each job in whole minutes. The hourly schedule "
    "uses at least 744 minutes in a 31-day month, even when nothing happens. To use fewer, change "
    "the cron line of .github/workflows/schedule.yml."
)


def check_repository(
    config: Config, tracker: Reader, settings: RepositorySettings
) -> Iterator[Line]:
    try:
        is_private = settings.is_private
    except TrackerError as error:
        yield "GitHub", fail(f"{error} Set GITHUB_TOKEN to a token that can read {tracker.url}.")
        return
    checks: dict[str, Callable[[], Diagnosis]] = {
        "Issues": lambda: _check_issues(settings, tracker.url),
        "Actions": lambda: _check_actions(settings),
        "Policies": lambda: check_policies(settings.workflow_policies()),
        "Commands": lambda: _check_workflow(settings, "sync.yml"),
        "Schedule": lambda: _check_workflow(settings, "schedule.yml"),
        "Runs": lambda: _check_workflow(settings, "work.yml"),
        "Labels": lambda: _check_labels(tracker),
        "Pull requests": lambda: _check_pull_requests(settings),
        "Branch": lambda: _check_branch(settings),
        "Pages": lambda: _check_pages(settings),
        "Keys": lambda: check_keys(config, settings.secret_names, "on GitHub"),
    }
    for subject, check in checks.items():
        try:
            yield subject, check()
        except (ForbiddenError, NotFoundError):
            yield subject, skip("Set GITHUB_TOKEN to an admin's token to check this.")
        except TrackerError as error:
            yield subject, fail(f"{error} Try again later.")
    if is_private:
        yield "Minutes", ok(_SCHEDULE_COST)


def check_own_token(settings: RepositorySettings) -> Diagnosis:
    """Check TRANSJURY_TOKEN. `settings` must be read with that token."""
    advice = f"Give {OWN_TOKEN} write access to this repository's contents and pull requests."
    try:
        can_push = settings.token_can_push
    except TrackerError as error:
        return fail(f"{error} {advice}")
    return ok(f"{OWN_TOKEN} may push.") if can_push else fail(advice)


def _check_issues(settings: RepositorySettings, url: str) -> Diagnosis:
    if not settings.has_issues:
        return fail(f"Turn on {_FEATURES_PAGE} > Issues.")
    if not settings.anyone_may_open_issues():
        return fail(
            "Only collaborators may open issues, so volunteers cannot send forms. "
            f"Allow everyone under {_FEATURES_PAGE} > Issues."
        )
    return ok(f"Open at {url}/issues.")


def _check_actions(settings: RepositorySettings) -> Diagnosis:
    if settings.actions_enabled():
        return ok("Enabled.")
    return fail(f"Allow actions under {_ACTIONS_PAGE} > Actions permissions.")


def _check_workflow(settings: RepositorySettings, file: str) -> Diagnosis:
    state = settings.workflow_state(file)
    if state == "active":
        return ok(f"{file} is enabled.")
    if state in (None, "deleted"):
        return fail(f"Push .github/workflows/{file} to {settings.default_branch}.")
    why = " after 60 days without activity" if state == "disabled_inactivity" else ""
    name = file.removesuffix(".yml")
    return fail(f"{file} was disabled{why}. Choose Actions > {name} > Enable workflow.")


def _check_labels(tracker: Reader) -> Diagnosis:
    present = {name.casefold() for name in tracker.label_names()}
    missing = [label.name for label in LABELS if label.name not in present]
    if not missing:
        return ok("All exist.")
    advice = "The bot creates them after the next push, or add them by hand."
    return fail(f"Missing: {', '.join(missing)}. {advice}")


def _check_pull_requests(settings: RepositorySettings) -> Diagnosis:
    page = f"{_FEATURES_PAGE} > Pull requests"
    if not settings.has_pull_requests:
        return fail(f"The bot proposes entries as pull requests. Turn on {page}.")
    if settings.anyone_may_open_pulls and settings.actions_may_open_pulls():
        return ok("Actions may open them.")
    if OWN_TOKEN in settings.secret_names:
        return ok(f"They are opened with {OWN_TOKEN}.")
    if not settings.anyone_may_open_pulls:
        return fail(
            "Only collaborators may open pull requests, which may shut the bot out. Allow "
            f"everyone under {page}, or add a collaborator's token as the secret {OWN_TOKEN}."
        )
    switch = "Allow GitHub Actions to create and approve pull requests"
    return fail(f"Under {_ACTIONS_PAGE}, turn on '{switch}'.")


def _check_branch(settings: RepositorySettings) -> Diagnosis:
    branch = settings.default_branch
    rules = ", ".join(settings.push_obstacles())
    if not rules:
        return ok(f"The bot may push to {branch}.")
    if OWN_TOKEN in settings.secret_names:
        reminder = "Its owner must be allowed to bypass that."
        return ok(f"{branch} is protected, and {OWN_TOKEN} is set. {reminder}")
    return fail(
        f"{branch} refuses the bot's pushes ({rules}). Under {SECRETS_PAGE}, add {OWN_TOKEN}: a "
        "token that may bypass those rules. Or lift them under Settings > Branches or Rules."
    )


def _check_pages(settings: RepositorySettings) -> Diagnosis:
    source = settings.pages_source()
    choice = None
    with suppress(ForbiddenError):  # only an admin may read a variable
        choice = settings.variable("TRANSJURY_PAGES")
    if choice == "false":
        return ok("The dashboard is turned off by TRANSJURY_PAGES.")
    if source != "workflow":
        return fail(
            "Under Settings > Pages, set the source to GitHub Actions. For no dashboard, set the "
            "variable TRANSJURY_PAGES to false."
        )
    if settings.is_private and choice != "public" and settings.pages_are_public():
        return fail(
            "This repository is private but its Pages site is public, so the dashboard is not "
            "deployed. Make the site private under Settings > Pages. Or set the variable "
            "TRANSJURY_PAGES: 'public' publishes your texts, and 'false' deploys no dashboard."
        )
    return ok("The dashboard is deployed by Actions.")
