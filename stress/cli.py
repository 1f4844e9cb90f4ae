"""The `lexstress` command. It imports only the module of the command that was asked for."""

import argparse
import io
import sys
from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import NoReturn

from stress.errors import LexstressError
from stress.process import collect_seldom, keep_freed_memory, one_thread_each, run_and_exit

# A name gives a module and a summary. The module has `add_arguments(parser)` and `run(args)`.
Commands = Mapping[str, tuple[str, str]]
COMMANDS = {
    "score": ("stress.clinic.score_command", "score a recording, a sheet of trials or a folder"),
    "review": (
        "stress.clinic.review.command",
        "listen to a folder of results and decide, or start from a recording",
    ),
    "serve": ("stress.clinic.serve_command", "open the practice page on this computer"),
    "align": ("stress.align_command", "find the times of a corpus's words, syllables and phones"),
    "sample": (
        "stress.clinic.sample_command",
        "write a few synthetic recordings and a sheet, to try lexstress on",
    ),
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see --help)\n")


class _PrintVersion(argparse.Action):
    """Unlike argparse's own, it looks the version up only when asked, since that is slow."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> NoReturn:
        from importlib.metadata import version

        print("lexstress", version("lexstress"))
        parser.exit()


def launch() -> NoReturn:
    """Run the command as a program of its own."""
    run_and_exit(main)


def main(argv: Sequence[str] | None = None) -> int:
    description = "Hears which syllables a speaker stressed. To try it: lexstress sample demo"
    return run_command("lexstress", description, COMMANDS, argv)


def run_command(
    program: str, description: str, commands: Commands, argv: Sequence[str] | None
) -> int:
    """Run the command that `argv` names, and return its exit status. A failure is one line."""
    one_thread_each()
    collect_seldom()
    keep_freed_memory()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for what the terminal cannot show
    words = list(sys.argv[1:] if argv is None else argv)
    parser = _Parser(prog=program, description=description)
    parser.add_argument("--version", action=_PrintVersion, nargs=0, help="print the version")
    choices = parser.add_subparsers(metavar="COMMAND", required=True)
    subparsers = {
        name: choices.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        for name, (_, summary) in commands.items()
    }
    # The first word alone: this prints the help or the version, or refuses an unknown command.
    if not words or words[0] not in commands:
        parser.parse_args(words[:1] or ["--help"])
    try:
        command = import_module(commands[words[0]][0])
        command.add_arguments(subparsers[words[0]])
        return command.run(subparsers[words[0]].parse_args(words[1:])) or 0
    except KeyboardInterrupt:
        print("lexstress: interrupted", file=sys.stderr)
        return 130
    except BrokenPipeError:
        return 141
    except Exception as error:
        # A fault of ours keeps its traceback, unless a log holds it already.
        expected = isinstance(error, LexstressError | OSError | ModuleNotFoundError)
        if not expected and not hasattr(error, "__notes__"):
            raise
        print(f"lexstress: {_one_line(error)}", file=sys.stderr)
        return 1


def _one_line(error: Exception) -> str:
    if isinstance(error, LexstressError):
        cause = str(error)
    elif isinstance(error, OSError) and error.strerror:
        cause = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    elif isinstance(error, ModuleNotFoundError):
        cause = f"this needs {error.name}, which is not installed; see docs/install.md"
    else:
        cause = f"{type(error).__name__}: {error}"
    notes = "".join(f" ({note})" for note in getattr(error, "__notes__", []))
    return " ".join(cause.splitlines()) + notes


if __name__ == "__main__":
    launch()
