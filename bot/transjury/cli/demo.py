"""`transjury demo`."""

import html
import re
import string
import webbrowser
from datetime import timedelta
from pathlib import Path
from tempfile import mkdtemp

import click
from rich.console import Console
from rich.markdown import Markdown
from rich.panel import Panel
from rich.text import Text

from transjury.cli import environment
from transjury.cli.paths import FOLDER
from transjury.demo import NOTICE, run_demo

# The script waits out a few grace periods, and should end before the present.
_HEAD_START = timedelta(hours=4)
_HTML_QUOTE = re.compile(r"<blockquote[^>]*>(.*)</blockquote>")
_HTML_TAG = re.compile(r"<[^>]+>")
_PUNCTUATION = re.compile(f"[{re.escape(string.punctuation)}]")


@click.command("demo")
@click.option("--dir", "root", type=FOLDER, help="Where to leave it.  [default: a new folder]")
@click.option("--from", "copy_of", type=FOLDER, help="Rehearse on a copy of this benchmark.")
@click.option("--no-open", is_flag=True, help="Do not open the dashboard in a browser.")
def command(root: Path | None, copy_of: Path | None, no_open: bool) -> None:
    """Run the whole loop offline: a form, a /compare, votes, the answer and the dashboard."""
    console = Console(width=min(Console().width, 100))

    def show(title: str, post: str) -> None:
        console.print(Panel(Markdown(_for_terminal(post)), title=Text(title), title_align="left"))

    click.echo(NOTICE)
    root = (root or Path(mkdtemp(prefix="transjury-demo-"))).resolve()
    page = run_demo(root, copy_of, environment.now() - _HEAD_START, show)
    click.echo(f"The benchmark is in {root}\nIts dashboard is {page}")
    click.echo(f"To try voting yourself, open {page.with_name('vote.html')}")
    if not no_open:
        webbrowser.open(page.as_uri())


def _for_terminal(post: str) -> str:
    """Turn the HTML quotes in a post of the bot into Markdown, because rich drops HTML."""
    return _HTML_QUOTE.sub(_markdown_quote, post)


def _markdown_quote(html_quote: re.Match[str]) -> str:
    lines = []
    for line in html_quote[1].split("<br>"):
        text = html.unescape(_HTML_TAG.sub("", line))
        escaped = _PUNCTUATION.sub(r"\\\g<0>", text)
        lines.append(f"> {escaped}")
    return "  \n".join(lines)
