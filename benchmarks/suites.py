"""How much faster `transjury eval run` is than running its cases one after another.

    python benchmarks/suites.py [--cases 50] [--latency 1]

Each case is one translation and one judgment, against loopback servers that take LATENCY
seconds a call. Times are the whole command's, start-up included. The baseline is the floor of
any runner that goes case by case: the servers' waits, added up.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))  # for the loopback servers in tests/rigs

from tests.rigs.model_server import ModelServer
from tests.rigs.speech_server import Realtime, socket_server
from tests.suites.cases import Folder, case, models, spoken, text, tone

KINDS = {
    "chat": ("claude", None, text()),
    "compatible": ("openai_compatible", "local", text()),
    "spoken, Realtime": ("openai", None, spoken()),
}


def measure(kind: str, cases: int, latency: float) -> str:
    provider, model, item = KINDS[kind]
    realtime = Realtime(lambda number: time.sleep(latency) or "译文")
    with (
        tempfile.TemporaryDirectory() as root,
        ModelServer(models(), latency=latency) as server,
        socket_server(realtime) as port,
    ):
        suite = Folder(Path(root), cli=None)
        suite.record(samples=tone(4, 44_100), rate=44_100)
        suite.add(*(case(f"case-{n}", provider, [item], model=model) for n in range(cases)))
        environ = server.environ | {
            "PATH": os.environ["PATH"],
            "JUDGE_PROVIDER": "claude",
            "OPENAI_BASE_URL": f"http://127.0.0.1:{port}/v1",
            "OPENAI_COMPATIBLE_BASE_URL": f"{server.url}/v1",
        }
        started, cpu = time.perf_counter(), _cpu()
        command = [sys.executable, "-m", "transjury", "--root", root, "eval", "run"]
        subprocess.run(command, env=environ, check=True, stdout=subprocess.DEVNULL)
        seconds, cpu = time.perf_counter() - started, _cpu() - cpu
        passed = sum(result["status"] == "passed" for result in suite.results())
    calls = len(server.asked) + len(realtime.sent("response.create"))
    ratio = calls * latency / seconds
    return f"| {kind} | {passed} of {cases} | {calls} | {seconds:.1f} | {cpu:.1f} | {ratio:.1f}x |"


def _cpu() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=50)
    parser.add_argument("--latency", type=float, default=1)
    given = parser.parse_args()
    print("| Cases | Passed | Calls | Seconds | CPU seconds | Faster by |\n" + "|---" * 6 + "|")
    for name in KINDS:
        print(measure(name, given.cases, given.latency), flush=True)
