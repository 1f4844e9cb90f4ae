"""`lexstress serve`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from stress.clinic.options import ScorerOptions, add_scorer_options


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "example: lexstress serve words.txt --child C01"
    add = parser.add_argument
    add(
        "words",
        nargs="?",
        type=Path,
        default=Path(__file__).parent / "practice" / "words.csv",
        metavar="WORDS",
        help="a file with a word on each line, or a sheet of words (default: a built-in list)",
    )
    add(
        "--out",
        type=Path,
        default=Path("practice"),
        metavar="DIR",
        help="where attempts are saved (default: %(default)s)",
    )
    add("--child", "--speaker", default="", metavar="NAME", help="who practises first")
    add("--port", type=int, default=8731, metavar="N", help="default: %(default)s; 0 for any")
    add("--no-browser", action="store_true", help="do not open the page")
    add_scorer_options(parser)


def run(args: Namespace) -> None:
    from stress.clinic import server
    from stress.clinic.practice.app import make_app
    from stress.clinic.practice.attempts import open_attempts
    from stress.clinic.terminal import command
    from stress.sheet.word_list import check_targets, read_word_list

    prompts = read_word_list(args.words)
    scorer = ScorerOptions.of(args).load()
    check_targets(args.words, scorer, prompts)
    with server.listen(args.port) as listener, open_attempts(args.out) as attempts:
        app = make_app(scorer, prompts, attempts, args.child)
        print(f"Practise at {server.address_of(listener)} and press Ctrl-C here to stop.")
        report = command("score", attempts.sheet, "--out", "results")
        print(f"For a report of the attempts: {report}", flush=True)
        server.serve(app, listener, open_browser=not args.no_browser)
