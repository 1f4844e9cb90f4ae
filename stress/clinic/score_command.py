"""`lexstress score`. Heavy modules are imported only by the form that needs them."""

import json
import sys
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from stress.clinic.options import ScorerOptions, add_scorer_options
from stress.errors import LexstressError
from stress.sheet.hints import ORDERS, Hints, parse_roles
from stress.visit.result import CHILD_VOICES

if TYPE_CHECKING:
    from stress.sheet.trials import Sheet

_USAGE = """lexstress score AUDIO [TEXT] [--pattern WSW] [--json] [options]
       lexstress score RECORDING --words LIST --out DIR [--child NAME] [--date DATE] [options]
       lexstress score SHEET|FOLDER|TEXTGRID --out DIR [--nj N] [options]"""
_EXAMPLES = """examples:
  lexstress score take1.m4a banana            against the dictionary's stress
  lexstress score take2.wav baTIgu            capitals mark the strong syllable
  lexstress score take3.wav record --pattern WS --json
  lexstress score take4.wav                   no text: mark the strong syllables
  lexstress score visit.m4a --words list.txt --child C01 --date 2026-03-02 --out results
  lexstress score trials.xlsx --out results   a sheet with the columns audio and text
  lexstress score recordings --out results    files named after their words
  lexstress score visit.TextGrid --out results

The exit status is 0 when every trial has its result, unscorable ones included."""
_MOST_JOBS = 8  # by default, since each needs its own memory
_ONE_TRIAL = ("pattern", "phones", "start", "end")
_NEED_OUT = ("words", "child", "date", "date_order", "column", "tier")


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage, parser.epilog = _USAGE, _EXAMPLES
    parser.formatter_class = RawDescriptionHelpFormatter
    add = parser.add_argument
    add("input", type=Path, metavar="INPUT", help="audio, a sheet, a folder or a TextGrid")
    text = add("text", metavar="TEXT", help="the words meant, or a .txt file or TextGrid of them")
    text.required = False  # with nargs="?", argparse would not find it after an option
    add_scorer_options(parser)

    add = parser.add_argument_group("one trial").add_argument
    add("--pattern", metavar="WSW", help="the target: S (strong) or W (weak) for each syllable")
    add("--phones", metavar="PHONES", help='the pronunciation, as "B AH0 N AE1 N AH0" or in IPA')
    add("--start", metavar="SECONDS", help="where the trial starts in the recording")
    add("--end", metavar="SECONDS", help="where it ends")
    add("--json", action="store_true", help="print the result as JSON")

    add = parser.add_argument_group("many trials").add_argument
    add("--out", type=Path, metavar="DIR", help="write tables, a report and TextGrids here")
    add("--words", type=Path, metavar="LIST", help="find the child's attempts at these words")
    add("--child-voice", choices=CHILD_VOICES, help="with --words: which voice is the child's")
    add("--child", "--speaker", metavar="NAME", help="the child of every trial")
    add("--date", metavar="DATE", help="the date of every trial, such as 2026-03-02 or today")
    add("--date-order", choices=ORDERS, help="how to read a date such as 5/4/2026")
    add(
        "--column",
        action="append",
        metavar="NAME=ROLE",
        help="a column's role, such as Kiddo=child; may be repeated",
    )
    add("--tier", metavar="NAME", help="the TextGrid tier that holds the trials")
    add(
        "--nj",
        type=int,
        metavar="N",
        help=f"processes (default: one for each core, up to {_MOST_JOBS})",
    )


def run(args: Namespace) -> None:
    from stress.sheet.kinds import has_intervals, is_trial_list

    if not args.input.exists():
        raise LexstressError(f"{args.input}: no such file or folder")
    is_list = is_trial_list(args.input)
    intervals = Path(args.text) if args.text and has_intervals(Path(args.text)) else None
    if args.words and (is_list or args.text is not None):
        raise LexstressError("--words goes with one recording, and takes the place of TEXT")
    if args.child_voice and not args.words:
        raise LexstressError("--child-voice goes with --words")
    if is_list and args.text is not None:
        raise LexstressError(f"{args.input}: lists its own words, so it takes no TEXT")
    many = is_list or intervals or args.words
    if many and (given := [name for name in _ONE_TRIAL if getattr(args, name) is not None]):
        raise LexstressError(f"--{given[0]} is for one trial; give the sheet a {given[0]} column")
    if not args.out and (many or any(getattr(args, name) for name in _NEED_OUT)):
        raise LexstressError(f"{args.input}: say where its results go, with --out DIR")
    if args.out and args.json:
        raise LexstressError("--json prints one recording's result, so it does not go with --out")
    if args.out:
        args.accent = args.accent or _earlier_accent(args.out)
        _score_batch(args, _read_sheet(args, intervals))
    else:
        _score_one(args)


def _earlier_accent(out: Path) -> str | None:
    """Return the accent that a folder was scored with, so that its targets stay as they were."""
    from stress.clinic.review.stored import stored_accent

    with suppress(OSError, LexstressError):  # The folder is new, or this run will mend it.
        return stored_accent(out)
    return None


def _score_one(args: Namespace) -> None:
    from stress.clinic.outcome import as_json, measure
    from stress.clinic.terminal import describe_speech, describe_words
    from stress.sheet.values import seconds

    text = _text(args)
    if text is None and (args.pattern or args.phones):
        raise LexstressError("--pattern and --phones need the TEXT that they describe")
    start, end = seconds(args.start or ""), seconds(args.end or "")
    scorer = ScorerOptions.of(args).load()
    # With one trial, a mistyped option is the command's fault and not the recording's.
    for target in scorer.targets(text, args.pattern, args.phones) if text else []:
        if args.pattern and target.problem and target.word.pronunciations:
            raise LexstressError(f"--pattern: {target.problem}")
    result = scorer.score(
        args.input, text, pattern=args.pattern, phones=args.phones, start=start, end=end
    )
    if args.json:
        print(json.dumps(as_json(result), indent=2))
    else:
        print((describe_speech if text is None else describe_words)(measure(result)))


def _read_sheet(args: Namespace, intervals: Path | None) -> "Sheet":
    from stress.sheet.sources import one_recording, read_trials

    hints = Hints(
        tier=args.tier or "",
        roles=parse_roles(args.column or []),
        date_order=args.date_order or "",
        speaker=(args.child or "").strip(),
        date=(args.date or "").strip(),
    )
    if args.words:
        return _read_visit(args, hints)
    typed = {name: getattr(args, name) for name in _ONE_TRIAL if getattr(args, name)}
    if args.text is not None:
        typed |= {} if intervals else {"text": _text(args)}
        return one_recording(args.input, typed, intervals, hints)
    if typed:
        raise LexstressError(f"with --out, --{next(iter(typed))} needs the TEXT of the recording")
    return read_trials(args.input, hints)


def _read_visit(args: Namespace, hints: Hints) -> "Sheet":
    from stress.clinic.visit_sheets import read_visit
    from stress.jobs import progress_bar

    look = "{desc} {percentage:3.0f}%|{bar}|"
    with progress_bar(desc="finding attempts", total=1, bar_format=look) as bar:
        scorer = ScorerOptions.of(args).load()
        return read_visit(
            *(args.input, args.words, args.out, scorer, hints, args.child_voice),
            progress=lambda share: bar.update(share - bar.n),
        )


def _score_batch(args: Namespace, sheet: "Sheet") -> None:
    from stress.clinic import terminal
    from stress.clinic.results import score_sheet
    from stress.clinic.terminal_totals import describe_batch
    from stress.clinic.visit_sheets import SHEETS
    from stress.jobs import Jobs, usable_cores

    nj = min(usable_cores(), _MOST_JOBS) if args.nj is None else args.nj
    with Jobs(min(nj, len(sheet.trials)), fork=True) as jobs:
        if sys.stderr.isatty():  # someone who is watching can stop a long run that was misread
            print(terminal.printable(sheet.summary[0]), file=sys.stderr)
        sheet, outcomes = score_sheet(sheet, args.out, jobs, ScorerOptions.of(args))
    print(*map(terminal.printable, sheet.summary), sep="\n", flush=True)
    if args.words:
        print("If the wrong voice was taken, add --child-voice higher, lower or all.", flush=True)
    for note in sheet.notes:
        print(terminal.printable(f"lexstress: note: {note}"), file=sys.stderr)
    print(f"\n{describe_batch(outcomes)}\n")
    print(f"Open {args.out / 'report.html'} or {args.out / 'results.xlsx'}")
    print(f"To listen and decide: {terminal.command('review', args.out)}")
    if args.words:
        given = {"--model": args.model, "--lexicon": args.lexicon}
        same = [part for option in given.items() if option[1] for part in option]
        again = terminal.command("score", args.out / SHEETS, "--out", args.out, *same)
        print(f"The trials are in {args.out / SHEETS}. After editing them: {again}")
    print(terminal.CAVEAT)


def _text(args: Namespace) -> str | None:
    from stress.files import read_text

    if args.text is None:
        return None
    is_file = args.text.lower().endswith((".txt", ".lab"))
    text = read_text(Path(args.text)) if is_file else args.text
    if not text.strip():
        raise LexstressError("TEXT is empty; leave it out to score without one")
    lines = [line for line in text.split("\n") if line.strip()]
    if len(lines) > 4 and len(text.split()) <= 2 * len(lines):
        advice = f"{args.text} is read as all that was said; for a list of words, use --words"
        print(f"lexstress: note: {advice}", file=sys.stderr)
    return str(text)
