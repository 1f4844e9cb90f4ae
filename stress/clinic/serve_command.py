"""`lexstress serve`."""

import os
import socket
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path

from stress.clinic.options import add_scorer_options
from stress.errors import LexstressError

LOOPBACK = "127.0.0.1"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "words",
        nargs="?",
        type=Path,
        default=Path(__file__).parent / "practice" / "words.csv",
        metavar="WORDS",
        help="a sheet with a text column, or one word a line (default: a list of SW and WS words)",
    )
    add(
        "--out",
        type=Path,
        default=Path("practice"),
        metavar="DIR",
        help="where attempts are saved (default: %(default)s)",
    )
    add("--speaker", default="", metavar="ID", help="who practises; the page can change it")
    add("--port", type=int, default=8731, metavar="N", help="default: %(default)s; 0 for any")
    add("--no-browser", action="store_true", help="do not open the page")
    add_scorer_options(parser)


def run(args: Namespace) -> None:
    try:
        import uvicorn

        from stress.clinic.practice.app import make_app
    except ModuleNotFoundError as error:
        raise LexstressError(
            f"serve needs {error.name}; install lexstress again with its extra, as '.[serve]'"
        ) from error
    import webbrowser

    from stress.clinic.practice.attempts import open_attempts
    from stress.score.scorer import Scorer
    from stress.sheet.word_list import read_word_list

    prompts = read_word_list(args.words)
    scorer = Scorer(args.model, args.lexicon)
    with _listen(args.port) as listener, open_attempts(args.out) as attempts:
        try:
            app = make_app(scorer, prompts, attempts, args.speaker)
        except LexstressError as error:
            raise LexstressError(f"{args.words}: {error}") from error
        address = f"http://{LOOPBACK}:{listener.getsockname()[1]}/"
        print(f"Practise at {address} and press Ctrl-C here to stop.")
        print(f"Attempts are listed in {attempts.sheet}, for lexstress score.", flush=True)
        if not args.no_browser:
            webbrowser.open(address)
        config = uvicorn.Config(app, log_level="warning", lifespan="off", ws="none")
        with suppress(KeyboardInterrupt):  # the ordinary way to stop
            uvicorn.Server(config).run([listener])


def _listen(port: int) -> socket.socket:
    if not 0 <= port < 2**16:
        raise LexstressError("--port must be from 0 to 65535")
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise LexstressError(f"port {port}: {cause}; choose another with --port") from error
    # Connections inherit this. Without it, each answer waits 40 ms between its header and body.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
