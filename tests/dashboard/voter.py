"""A person at the voting page."""

from urllib.parse import parse_qs, urlsplit

from transjury.parsing.ballots import find_ballots

_SHOWN = """() => !isBusy && (current
    ? {key: current.key, item: current.item, a: byId("a").innerText, b: byId("b").innerText}
    : {})"""


class Voter:
    """`opened` holds the title and body of each new issue that Send has opened."""

    def __init__(self, page):
        self.page = page
        self.opened = []
        page.context.route("**/issues/new?*", self._show_new_issue_form)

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
        popup.value.close()
        self.page.locator("#confirm").wait_for()
        return self.opened[-1]

    def _show_new_issue_form(self, route):
        assert len(route.request.url) < 2000
        assert route.request.url.isascii()
        fields = parse_qs(urlsplit(route.request.url).query)
        self.opened.append((fields["title"][0], fields["body"][0]))
        route.fulfill(content_type="text/html", body="<title>New issue</title>")
