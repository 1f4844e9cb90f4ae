"""`lexstress review`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from stress.clinic.options import ScorerOptions, add_scorer_options
from stress.errors import LexstressError
from stress.lexicon.accents import accent_named


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "--model, --lexicon and --accent are for a new folder. Results keep their own."
    add = parser.add_argument
    add("folder", type=Path, metavar="DIR", help="a folder of results, or a new one to start in")
    add("--port", type=int, default=8732, metavar="N", help="default: %(default)s; 0 for any")
    add("--no-browser", action="store_true", help="do not open the page")
    add_scorer_options(parser)


def run(args: Namespace) -> None:
    # This comes first, since it says what to install if the `serve` extra is missing.
    from stress.clinic.server import address_of, listen, serve  # noqa: I001

    from stress.clinic.review.app import make_app
    from stress.clinic.review.session import open_session
    from stress.clinic.review.updates import Updater
    from stress.clinic.review.visits import Visits

    with open_session(args.folder) as session, listen(args.port) as listener:
        options, updater = ScorerOptions.of(args), Updater(session)
        if session.results:
            _check_same_options(args.folder, options, session.results.run.options)
        app = make_app(session, updater, Visits(session, updater, options))
        print(f"Review at {address_of(listener)} and press Ctrl-C here to stop.", flush=True)
        if not session.results:
            print(
                f"{args.folder} has no results yet, so the page asks for a recording.", flush=True
            )
        with updater.running():
            serve(app, listener, open_browser=not args.no_browser)


def _check_same_options(folder: Path, given: ScorerOptions, stored: ScorerOptions) -> None:
    """Refuse an option that would be ignored, since she would believe that it had been used."""

    def is_other_file(new: Path | None, old: Path | None) -> bool:
        return new is not None and (old is None or new.resolve() != old.resolve())

    accents = {accent_named(given.accent), accent_named(stored.accent)}
    differs = {
        "--model": is_other_file(given.model, stored.model),
        "--lexicon": is_other_file(given.lexicon, stored.lexicon),
        "--accent": given.accent is not None and len(accents) > 1,
    }
    for option in filter(differs.get, differs):
        raise LexstressError(
            f"{folder}: was not scored with this {option}; leave it out, or first give it to"
            f" lexstress score, with this folder as --out (for a visit, score {folder / 'trials'})"
        )
