"""Start the workflow that deploys the dashboard, and start it again if it failed.

GitHub names a deployment after the commit that started its run, and may ignore a second deployment
with the same name. So the dashboard has its own run, which starts after the pass has pushed.
"""

from datetime import timedelta

from transjury.handlers.sync_pass import SyncPass

PAGES_WORKFLOW = "pages.yml"
_QUICK_TRIES = 3
_QUICK_WAIT = timedelta(minutes=2)
# Where Pages is turned off every try fails, and each failure sends somebody an email.
_SLOW_WAIT = timedelta(days=1)


def deploy_dashboard(sync_pass: SyncPass) -> None:
    """Start a deployment if there is a new commit, or if the last deployment failed."""
    if sync_pass.services.deploy == "never":
        return
    if sync_pass.services.deploy == "now" or sync_pass.head != sync_pass.memo.deploy_head:
        _start(sync_pass)
        sync_pass.memo.deploy_head = sync_pass.head
        sync_pass.memo.deploy_tries = [sync_pass.services.now()]
    elif sync_pass.memo.deploy_tries:
        _check_last_try(sync_pass)


def _check_last_try(sync_pass: SyncPass) -> None:
    tries = sync_pass.memo.deploy_tries
    wait = _QUICK_WAIT if len(tries) < _QUICK_TRIES else _SLOW_WAIT
    if sync_pass.services.now() - tries[-1] < wait:
        return
    run = sync_pass.tracker.latest_run(PAGES_WORKFLOW)
    if run is None or run.conclusion is None:
        return
    if run.conclusion in ("success", "skipped"):
        sync_pass.hold_lease()
        sync_pass.memo.deploy_tries = []
        return
    _start(sync_pass)
    sync_pass.memo.deploy_tries = [*tries, sync_pass.services.now()][-_QUICK_TRIES:]


def _start(sync_pass: SyncPass) -> None:
    sync_pass.writer().dispatch(PAGES_WORKFLOW, sync_pass.services.repository.branch)
    sync_pass.services.say(f"Started {PAGES_WORKFLOW}")
