"""The `transjury` command. A subcommand is imported only when it runs, to keep starts fast."""

import atexit
import gc
import os
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from transjury.cli.paths import FOLDER
from transjury.records.errors import UserError

# Our matrices are small, and numpy's threads cost more than they save. It reads this on import.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# Each subcommand's name, the module here that defines its `command`, and its summary.
COMMANDS = {
    "demo": ("demo", "Run the whole loop offline and open the dashboard."),
    "init": ("init", "Scaffold a benchmark repository."),
    "forms": ("forms", "Regenerate the issue forms from config.yaml."),
    "doctor": ("doctor", "Check the set-up, here and on GitHub."),
    "compare": ("compare", "Ask which system to ship, or see the answer."),
    "benchmark": ("benchmark", "Run models and prompts on the entries."),
    "ratings": ("ratings", "Show the verdict and the ratings."),
    "pairs": ("pairs", "Print the next pairs that are worth a vote."),
    "stats": ("stats", "Show counts, coverage and contributors."),
    "site": ("site", "Build the dashboard."),
    "check": ("check", "Find what a translation broke."),
    "validate": ("validate", "Check every stored file."),
    "import": ("imports", "Bring in documents, translations, votes and more."),
    "seed": ("seed", "Grow the data set from lectures or the glossary."),
    "glossary": ("glossary", "Refresh or review the glossary."),
    "eval": ("suites", "List, validate or run regression suites."),
    "sync": ("sync", "Do everything that is outstanding on GitHub."),
    "work": ("work", "Carry out accepted /compare, /benchmark and /eval commands."),
}


class Refusal(click.ClickException):
    """An error that is the user's to mend. It is shown without a traceback."""

    exit_code = 2  # 1 means that a check found faults


class LazyGroup(click.Group):
    """A group that imports a subcommand's module only when that subcommand runs."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in COMMANDS:
            from transjury.parsing.words import choose

            cmd_name = choose(cmd_name, COMMANDS, "command")
        module, _ = COMMANDS[cmd_name]
        # Modules and records live as long as the process, so they hold no garbage to look for.
        gc.set_threshold(1_000_000, 50, 50)
        command: click.Command = import_module(f"transjury.cli.{module}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except UserError as error:
            raise Refusal(str(error)) from None
        except OSError as error:
            # A full disk, say. Click itself deals with a closed pipe.
            if isinstance(error, BrokenPipeError) or not error.strerror:
                raise
            place = f"{error.filename}: " if error.filename else ""
            raise Refusal(f"{place}{error.strerror}") from None


@click.group("transjury", cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "--root",
    type=FOLDER,
    default=".",
    help="The benchmark's folder.  [default: the current one]",
)
@click.version_option(package_name="transjury")
@click.pass_context
def main(ctx: click.Context, root: Path) -> None:
    """Which model and prompt should we ship, how sure are we, and what will it cost?"""
    ctx.obj = root
    atexit.register(gc.freeze)
