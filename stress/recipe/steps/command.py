"""`steps/NAME.sh [options] <in...> <out>`: one step, with its log."""

import argparse
import ctypes
import logging
import os
import signal
import sys
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

from stress.errors import LexstressError
from stress.recipe.steps.catalogue import STEPS, Argument
from stress.recipe.steps.context import Context, add_context_arguments, advice

_PR_SET_PDEATHSIG = 1  # linux/prctl.h


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", choices=STEPS)
    parser.add_argument("rest", nargs=argparse.REMAINDER, metavar="...", help="see NAME --help")


def run(args: argparse.Namespace) -> None:
    step, module = STEPS[args.name], import_module(f"stress.recipe.steps.{args.name}")
    given = _parser(args.name, module.__doc__ or "").parse_intermixed_args(args.rest)
    *inputs, output = (getattr(given, argument.name) for argument in (*step.inputs, step.output))
    options = {option.name: getattr(given, option.name) for option in step.options}

    log_dir = output.absolute().parent / "log"
    context = Context.from_arguments(given, log_dir / args.name)
    context.stage, context.inputs_are_current = step.stage, given.inputs_are_current
    with _stopping_tidily(given.parent), _logging_to(log_dir / f"{args.name}.log"), context.jobs:
        for argument in (*step.inputs, *step.options):
            if path := getattr(given, argument.name):
                _check(argument, path)
        module.run(context, *inputs, output, **options)


def _parser(name: str, description: str) -> argparse.ArgumentParser:
    step = STEPS[name]
    paths = " ".join(f"<{argument.name}>" for argument in (*step.inputs, step.output))
    parser = argparse.ArgumentParser(
        f"steps/{name}.sh",
        usage=f"%(prog)s [options] {paths}",
        description=textwrap.fill(f"Stage {step.stage}. {description.splitlines()[0]}", 79),
        epilog=f"example:\n  steps/{name}.sh {step.example}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    for argument in (*step.inputs, step.output):
        parser.add_argument(argument.name, type=argument.read, help=argument.help)
    for option in step.options:
        action = "append" if option.repeated else "store"
        parser.add_argument(
            f"--{option.name}", action=action, type=option.read, metavar="DIR", help=option.help
        )
    add_context_arguments(parser)
    # These two are for run.sh alone.
    parser.add_argument("--parent", type=int, help=argparse.SUPPRESS)
    parser.add_argument("--inputs-are-current", action="store_true", help=argparse.SUPPRESS)
    return parser


def _check(argument: Argument, folder: Path) -> None:
    """Fail unless an input holds what the step needs. It makes no difference who put it there."""
    remedy = f"give {argument.help}" if argument.made_in is None else advice(argument.made_in)
    if (argument.known_by or argument.made_in is not None) and not folder.is_dir():
        raise LexstressError(f"{folder}: no such folder; {remedy}")
    if argument.known_by and not any((folder / name).is_file() for name in argument.known_by):
        raise LexstressError(f"{folder}: it has no {' or '.join(argument.known_by)}; {remedy}")


@contextmanager
def _stopping_tidily(parent: int | None) -> Iterator[None]:
    """`kill`, or the end of run.sh, acts as Ctrl-C: workers stop, and Slurm jobs are cancelled."""
    signal.signal(signal.SIGTERM, _interrupt)
    if parent:
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)
        if os.getppid() != parent:
            raise KeyboardInterrupt
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def _interrupt(*_: object) -> None:
    """A library may swallow the exception, so it is raised again until the step is unwinding."""
    signal.signal(signal.SIGALRM, _interrupt)
    signal.setitimer(signal.ITIMER_REAL, 0.1)
    error = sys.exception()
    while error and not isinstance(error, KeyboardInterrupt):
        error = error.__context__
    if not error:
        raise KeyboardInterrupt


@contextmanager
def _logging_to(path: Path) -> Iterator[None]:
    """INFO goes to the terminal and the log. DEBUG and tracebacks go to the log alone."""
    path.parent.mkdir(parents=True, exist_ok=True)
    file = logging.FileHandler(path, encoding="utf-8", errors="backslashreplace")
    file.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    terminal = logging.StreamHandler(sys.stdout)
    terminal.setFormatter(logging.Formatter("  %(message)s"))
    terminal.setLevel(logging.INFO)
    logging.raiseExceptions = False  # a full disk must not bury the message that says so
    logger = logging.getLogger("stress")
    logger.setLevel(logging.DEBUG)
    logger.handlers, logger.propagate = [file, terminal], False
    logger.debug("started: %s", sys.argv)
    try:
        yield
    except Exception as error:
        logger.debug("failed", exc_info=True)
        if not hasattr(error, "__notes__"):
            error.add_note(f"log: {path}")
        raise
    finally:
        logger.handlers, logger.propagate = [], True
        logger.setLevel(logging.NOTSET)
