"""`local/adapt.sh`: fine-tune and recalibrate a model on rated trials, and say if that helped."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from stress.clinic.options import ScorerOptions, add_scorer_options
from stress.errors import LexstressError
from stress.jobs import Jobs, usable_cores
from stress.settings import load_settings
from stress.sheet.hints import Hints, parse_roles

if TYPE_CHECKING:
    from stress.recipe.training.adapt.words import Gathered

WORSE = 3  # the exit status when no model is written; 1 and 2 are for errors
_MOST_REASONS = 8


def add_arguments(parser: ArgumentParser) -> None:
    parser.prog = "local/adapt.sh"
    parser.epilog = "example: local/adapt.sh trials.xlsx --out our-model (see docs/adapting.md)"
    add = parser.add_argument
    what = "a sheet or a folder of trials with speakers and ratings, or a reviewed results folder"
    add("inputs", type=Path, nargs="+", metavar="INPUT", help=what)
    add("--out", type=Path, required=True, metavar="DIR", help="a new folder for the adapted model")
    add_scorer_options(parser)
    add("--targets-said", action="store_true", help="take each unrated word as rightly stressed")
    add("--column", action="append", metavar="NAME=ROLE", help="a column's role: Ann=rater")
    add("--tier", metavar="NAME", help="the TextGrid tier that holds the trials")
    add("--nj", type=int, default=usable_cores(), metavar="N", help="processes (one a core)")
    add("--conf", type=Path, default=Path("conf"), metavar="DIR", help="the default settings")
    many: dict[str, Any] = {"action": "append", "dest": "overrides", "default": []}
    add("--config", type=Path, metavar="FILE", help="overrides of conf/adapt.toml", **many)
    add("--set", metavar="KEY=VALUE", help="one override: --set adapt.epochs=8", **many)


def run(args: Namespace) -> int:
    from stress.clinic.terminal import command, printable
    from stress.recipe.training.adapt.inputs import read_inputs

    settings, out = load_settings(args.conf, args.overrides), args.out.resolve()
    if out.exists() and (out.is_file() or any(out.iterdir())):
        raise LexstressError(f"{args.out}: is there already; choose a new folder for --out")
    source, options = ", ".join(map(str, args.inputs)), ScorerOptions.of(args)
    hints = Hints(tier=args.tier or "", roles=parse_roles(args.column or []))
    trials, understood = read_inputs(args.inputs, hints, options)
    print(*map(printable, understood), sep="\n", flush=True)
    if not any(rated.trial.speaker for rated in trials):
        raise LexstressError(f"{source}: names no speakers to hold out; add a column speaker")
    rated = [each.trial for each in trials if each.has_rating or args.targets_said]
    if not rated:
        raise LexstressError(
            f"{source}: holds no ratings of stress; add a column rater, or give --targets-said"
            " if every word was said with its target's stress"
        )

    # These load torch, which is slow, so the quick refusals come first.
    from stress.recipe.training.adapt import adaptation, report
    from stress.recipe.training.adapt.words import Gatherer

    start = options.load().model
    adaptation.check_start(start, settings)
    adaptation.check_unheard(start, {trial.speaker for trial in rated})
    out.parent.mkdir(parents=True, exist_ok=True)
    with (
        TemporaryDirectory(dir=out.parent, prefix=f".{out.name}.partial.") as work,
        Jobs(args.nj) as jobs,
    ):
        gatherer = Gatherer(settings["adapt"]["copies"], args.targets_said, settings["seed"])
        gathered = gatherer.gather(trials, jobs)
        for line in _left_out(gathered):
            print(printable(line), flush=True)
        known = [w.example.speaker for w in gathered.words if w.example.labels and not w.is_copy]
        adaptation.check_enough(source, known, "usable words whose rating says what was stressed")

        print("Training: without each fold of speakers, and on them all...", file=sys.stderr)
        folder = Path(work, "model")
        folder.mkdir()
        findings = adaptation.adapt(start, gathered, settings, args.targets_said, jobs, folder)
        folder.replace(out)
    print(f"\n{findings.summary()}\nThe results are in {args.out / report.PAGE}")
    if findings.conclusion == "improved":
        print("To score with it:", command("score", "INPUT", "--model", args.out))
    return WORSE if findings.conclusion == "worse" else 0


def _left_out(gathered: "Gathered") -> list[str]:
    """Return a line for each of the commonest reasons, with the first recording that it befell."""
    first = dict(reversed(gathered.left_out))
    return [
        f"Left out {count}, such as {first[reason]}: {reason}"
        for reason, count in gathered.reasons[:_MOST_REASONS]
    ]
