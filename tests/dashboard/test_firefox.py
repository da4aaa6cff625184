"""The entry browser in real Firefox.

Playwright drives only its own build of Firefox, so this speaks the standard WebDriver BiDi.
"""

import itertools
import json
import shutil
import subprocess

import pytest
from websockets.sync.client import connect

from tests.dashboard.sample import POOR
from tests.rigs import missing

# Firefox calls its maker's servers when it starts, unless it can look up no name.
PREFERENCES = {"network.dns.disabled": True, "network.trr.mode": 5, "network.proxy.type": 0}
LISTENING = "WebDriver BiDi listening on "
READ_THE_OPENED_ENTRY = """new Promise((resolve) => {
    const texts = (selector) => [...document.querySelectorAll(selector)].map((e) => e.textContent);
    const read = () => JSON.stringify([texts("#count"), texts(".chosen .faulty mark")]);
    setInterval(() => document.querySelector(".chosen") && resolve(read()), 20);
    setTimeout(() => resolve(read()), 30000);
})"""


@pytest.fixture
def firefox(tmp_path):
    """Start Firefox, and return a function that sends it a command and returns the result."""
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program:
        missing("firefox")
    lines = [f'user_pref("{name}", {json.dumps(value)});' for name, value in PREFERENCES.items()]
    (tmp_path / "user.js").write_text("\n".join(lines))
    command = [program, "--headless", "--profile", tmp_path, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            announcement = next(line for line in process.stderr if LISTENING in line)
            address = announcement.partition(LISTENING)[2].strip()
            with connect(f"{address}/session", proxy=None, open_timeout=60) as socket:
                numbers = itertools.count()

                def send(method, **params):
                    socket.send(
                        json.dumps({"id": next(numbers), "method": method, "params": params})
                    )
                    reply = json.loads(socket.recv(timeout=120))
                    assert reply["type"] == "success", reply
                    return reply["result"]

                yield send
        finally:
            process.kill()


def test_a_search_opens_an_output_with_its_differences_marked(firefox, served):
    firefox("session.new", capabilities={})
    tab = firefox("browsingContext.getTree")["contexts"][0]["context"]
    address = f"{served}/entries.html#q=E[y]&system={POOR.id}"
    firefox("browsingContext.navigate", context=tab, url=address, wait="complete")
    reply = firefox(
        "script.evaluate",
        expression=READ_THE_OPENED_ENTRY,
        target={"context": tab},
        awaitPromise=True,
    )
    assert json.loads(reply["result"]["value"]) == [["1 output in 1 entry"], ["y"]]
