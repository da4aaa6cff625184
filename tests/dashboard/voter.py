"""A person at the voting page."""

from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

from transjury.parsing.ballots import find_ballots

_SHOWN = """() => typeof isBusy === "boolean" && !isBusy && (current
    ? {key: current.key, item: current.item, a: byId("a").innerText, b: byId("b").innerText}
    : {})"""


class _EmptyPage(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()

    def log_message(self, *args):
        pass


class GitHubWebsite(ThreadingHTTPServer):
    """A loopback address for the Send link to open, in place of github.com."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _EmptyPage)
        self.url = f"http://127.0.0.1:{self.server_port}"


class Voter:
    def __init__(self, page):
        self.page = page

    def shown(self):
        """The pair on the screen, once it is there. Empty if there is none."""
        return self.page.wait_for_function(_SHOWN).json_value()

    def press(self, keys):
        """Press each key, and return the pairs that were on the screen."""
        pairs = []
        for key in keys:
            pairs.append(self.shown())
            self.page.keyboard.press(key)
        self.shown()
        return pairs

    def link(self):
        return self.page.locator("#send").get_attribute("href")

    def ballots(self):
        """The ballots in the Send link, as the bot reads them."""
        found = find_ballots(parse_qs(urlsplit(self.link()).query)["body"][0])
        assert found.damaged == []
        return found.whole

    def answers(self):
        return [answer for ballot in self.ballots() for answer in ballot.answers]

    def send(self, activate=None):
        """Follow the Send link, and return the title and body that GitHub's form would hold."""
        with self.page.expect_popup() as popup:
            (activate or self.page.locator("#send").click)()
        popup.value.wait_for_load_state()
        address = popup.value.url
        popup.value.close()
        self.page.locator("#confirm").wait_for()
        assert len(address) < 2000 and address.isascii()
        assert urlsplit(address).path.endswith("/issues/new")
        fields = parse_qs(urlsplit(address).query)
        assert fields.keys() == {"title", "body"}
        return fields["title"][0], fields["body"][0]
