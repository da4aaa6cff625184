import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from tests.builders import NOW
from tests.dashboard.sample import fill
from tests.dashboard.voter import GitHubWebsite
from tests.rigs import missing
from transjury.analysis.corpus import Corpus
from transjury.dashboard import build_site
from transjury.glossary.review import review
from transjury.store import Store


@pytest.fixture(scope="package")
def site(tmp_path_factory):
    """The sample benchmark's dashboard. Tests only read it."""
    root = tmp_path_factory.mktemp("sample")
    (root / "config.yaml").write_text("domains: [economics, mathematics]\n")
    fill(Store(root))
    return build_site(
        Corpus(Store(root)), root / "site", NOW, "https://github.com/Acme/bench", review
    ).parent


@pytest.fixture(scope="package")
def chromium():
    if not (program := shutil.which("chromium")):
        missing("chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="package")
def github_website():
    with GitHubWebsite() as server:
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server.url
        server.shutdown()


@pytest.fixture
def visit(chromium):
    """Open a page. Any error, dialog, or request beyond the site's folder fails the test."""
    contexts, trouble = [], []

    def visit(folder_url, address, **options):
        contexts.append(chromium.new_context(**options))
        page = contexts[-1].new_page()
        page.on("pageerror", trouble.append)
        page.on("dialog", lambda dialog: (trouble.append(dialog), dialog.dismiss()))
        page.on("console", lambda line: line.type == "error" and trouble.append(line.text))
        page.on("request", lambda r: r.url.startswith(folder_url) or trouble.append(r.url))
        page.goto(f"{folder_url}/{address}")
        return page

    yield visit
    for context in contexts:
        context.close()
    assert trouble == []


@pytest.fixture(scope="module")
def served(site):
    """The site under a sub-path, as Pages serves it. It outlives pages that are still loading."""
    handler = partial(SimpleHTTPRequestHandler, directory=site.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}/{site.name}"
        server.shutdown()
