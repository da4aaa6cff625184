"""Start the workflow that deploys the dashboard, and start it again if it failed.

GitHub names a deployment after the commit that started its run, and may ignore a second deployment
with the same name. So the dashboard has its own run, which starts after the pass has pushed.
"""

from datetime import timedelta

from transjury.handlers.turn import Turn

PAGES_WORKFLOW = "pages.yml"
_QUICK_TRIES = 3
_QUICK_WAIT = timedelta(minutes=2)
# Where Pages is turned off every try fails, and each failure sends somebody an email.
_SLOW_WAIT = timedelta(days=1)


def deploy_dashboard(turn: Turn) -> None:
    if turn.world.deploy == "never":
        return
    if turn.world.deploy == "now" or turn.head != turn.memo.deploy_head:
        _start(turn)
        turn.memo.deploy_head = turn.head
        turn.memo.deploy_tries = [turn.world.now()]
    elif turn.memo.deploy_tries:
        _check_last_try(turn)


def _check_last_try(turn: Turn) -> None:
    tries = turn.memo.deploy_tries
    wait = _QUICK_WAIT if len(tries) < _QUICK_TRIES else _SLOW_WAIT
    if turn.world.now() - tries[-1] < wait:
        return
    run = turn.tracker.latest_run(PAGES_WORKFLOW)
    if run is None or run.conclusion is None:
        return
    if run.conclusion in ("success", "skipped"):
        turn.hold()
        turn.memo.deploy_tries = []
        return
    _start(turn)
    turn.memo.deploy_tries = [*tries, turn.world.now()][-_QUICK_TRIES:]


def _start(turn: Turn) -> None:
    turn.write().dispatch(PAGES_WORKFLOW, turn.world.repository.branch)
    turn.world.say(f"Started {PAGES_WORKFLOW}")
