"""Time and memory of each job that users run, beside the same job at a tenth of the size."""

import argparse
import json
import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass, field, replace
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from local.benchmark import commands
from local.benchmark.bench import Bench
from local.benchmark.inputs import dictionary_words, sentences, write_drill, write_sheet
from local.benchmark.processes import Cost
from local.benchmark.report import Table
from local.benchmark.sets.recorded import keywords
from stress.corpus.splits import shuffled
from stress.corpus.utterances import Utterance
from stress.recipe.evaluate.markdown import percent
from stress.sound.audio import write_wav

PARTS = ("trials", "recording", "visit", "review", "adapt", "stages", "corpus")
_SPEAKERS = 10  # the made-up names that share the words to adapt on
_FOLDS = 3


@dataclass(frozen=True)
class _Timing:
    """`outcome` shows that the work was done, since failing is quick. `steps` are in seconds."""

    cost: Cost
    outcome: str
    steps: dict[str, float] = field(default_factory=dict)


class _Job(NamedTuple):
    title: str
    run: Callable[[Bench, float, Path], _Timing]
    size: float
    unit: str


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--trials", type=int, default=5000, help="in the sheet (%(default)s)")
    add("--minutes", type=float, default=60, help="of the one recording (%(default)s)")
    add("--words", type=int, default=500, help="for visit, review and adapt (%(default)s)")
    add("--sentences", type=int, default=300, help="for stages (%(default)s)")
    add("--hours", type=float, default=100, help="of the repeated corpus (%(default)s)")


def measure(bench: Bench, args: argparse.Namespace) -> Iterator[Table]:
    jobs = {
        "trials": _Job("A sheet of lone words", _sheet, args.trials, "trials"),
        "recording": _Job("One recording with its transcript", _recording, args.minutes, "min"),
        "visit": _Job("Finding and scoring a visit's attempts", _visit, args.words, "words"),
        "review": _Job("The review page", _review, args.words, "trials"),
        "adapt": _Job("Adapting the model", _adaptation, args.words, "words"),
        "stages": _Job("Each stage, and cross-validation", _stages, args.sentences, "sentences"),
        "corpus": _Job("The paper's method through stage 6", _corpus, args.hours, "h"),
    }
    bench.work.mkdir(parents=True, exist_ok=True)
    for job in (jobs[part] for part in PARTS if part in args.only):
        timings = {}
        for amount in (job.size / 10, job.size):
            with tempfile.TemporaryDirectory(prefix=".scale.", dir=bench.work) as scratch:
                timings[f"{amount:g} {job.unit}"] = job.run(bench, amount, Path(scratch))
        yield from _tables(f"{job.title}, --nj {bench.jobs.nj}", timings)


def _tables(title: str, timings: dict[str, _Timing]) -> Iterator[Table]:
    """Yield the whole job at each size, and then its steps if it has any."""
    small, large = timings.values()
    header = ["Size", "Seconds", "Times the smaller", "Largest process, MB", "All, MB", "Outcome"]
    table = Table(title, header)
    for size, timing in timings.items():
        cost, growth = timing.cost, timing.cost.seconds / small.cost.seconds
        memory = round(cost.largest_mb), round(cost.total_mb)
        cells = [size, f"{cost.seconds:.1f}", f"{growth:.1f}", *memory, timing.outcome]
        table.add(cells, asdict(cost) | {"growth": growth})
    yield table

    table = Table(f"{title}, step by step", ["Step", *(f"{size}, s" for size in timings), "Ratio"])
    for step in large.steps:
        less, more = small.steps[step], large.steps[step]
        cells = [step, f"{less:.3g}", f"{more:.3g}", f"{more / less:.1f}"]
        table.add(cells, {"seconds": [less, more], "growth": more / less})
    if table.rows:
        yield table


def _sheet(bench: Bench, count: float, scratch: Path) -> _Timing:
    """Each trial has a file name of its own, so none is spared decoding or a TextGrid."""
    trials = []
    for number, word in enumerate(islice(cycle(keywords(bench)), max(1, round(count)))):
        (scratch / f"{number}.wav").symlink_to(word.audio)
        trials.append((scratch / f"{number}.wav", word.text))
    sheet, nj = write_sheet(scratch / "trials.csv", trials), bench.jobs.nj
    cost = commands.score(bench, sheet, "--out", scratch / "out", "--nj", nj, nj=nj)
    scored = sum(
        row["verdict"] != "unscorable" for row in commands.read_rows(scratch / "out/words.csv")
    )
    return _Timing(cost, f"{percent(scored / len(trials))}% scored")


def _recording(bench: Bench, minutes: float, scratch: Path) -> _Timing:
    said = list(sentences(bench, 60 * minutes))
    audio, transcript = scratch / "long.wav", scratch / "long.txt"
    write_wav(audio, np.concatenate([utterance.recording().original for utterance, _ in said]))
    transcript.write_text("\n".join(utterance.text for utterance, _ in said), "utf-8")
    cost = commands.score(bench, audio, transcript, "--out", scratch / "out", nj=bench.jobs.nj)

    ends = np.cumsum([length for _, length in said])
    sentence_of = np.repeat(np.arange(len(said)), [len(u.text.split()) for u, _ in said])
    vowels = {
        int(row["word_index"]): float(row["vowel_start"])
        for row in commands.read_rows(scratch / "out/syllables.csv")
    }
    placed = sum(np.searchsorted(ends, time) == sentence_of[word] for word, time in vowels.items())
    share = percent(placed / len(sentence_of))
    return _Timing(cost, f"{share}% of words inside their own sentence")


def _visit(bench: Bench, count: float, scratch: Path) -> _Timing:
    """Every word is a different one, so the list grows with the recording."""
    words, nj = dictionary_words(bench, round(count)), bench.jobs.nj
    audio, word_list, out = scratch / "visit.wav", scratch / "words.txt", scratch / "out"
    attempts = write_drill(audio, words)
    word_list.write_text("".join(f"{text}\n" for _, text in words), "utf-8")
    cost = commands.score(bench, audio, "--words", word_list, "--out", out, "--nj", nj, nj=nj)
    found = len(commands.read_rows(out / "words.csv"))
    return _Timing(cost, f"{found} trials in {attempts[-1][1] / 60:.0f} min")


def _review(bench: Bench, count: float, scratch: Path) -> _Timing:
    """The trials are all of one child in one recording, which is the page's hardest case."""
    from local.benchmark.review_page import time_review

    words, audio, out = dictionary_words(bench, round(count)), scratch / "a.wav", scratch / "out"
    spans = write_drill(audio, words)
    trials = [(audio, text, *span) for (_, text), span in zip(words, spans, strict=True)]
    sheet = write_sheet(scratch / "trials.csv", trials, "start", "end")
    commands.score(bench, sheet, "--out", out, nj=bench.jobs.nj)
    waits = time_review(out)
    by_ear = sum(row["by_ear"] == "1" for row in commands.read_rows(out / "words.csv"))
    cost = Cost(sum(waits.seconds.values()), waits.server_mb, waits.server_mb)
    return _Timing(cost, f"{by_ear} decisions in words.csv", waits.seconds)


def _adaptation(bench: Bench, count: float, scratch: Path) -> _Timing:
    words = zip(dictionary_words(bench, round(count)), cycle(range(_SPEAKERS)))
    trials = [(audio, text, f"S{speaker}") for (audio, text), speaker in words]
    sheet = write_sheet(scratch / "trials.csv", trials, "speaker")
    cost = commands.adapt(bench, sheet, "--targets-said", "--out", scratch / "model")
    used = json.loads((scratch / "model/results.json").read_bytes())["comparison"]["rated"]["n"]
    return _Timing(cost, f"{used} words used")


def _stages(bench: Bench, count: float, scratch: Path) -> _Timing:
    """The sentences are drawn from all speakers, so that even a few can be split into sets."""
    by_id, nj = {utterance.id: utterance for utterance in bench.librispeech}, bench.jobs.nj
    recipe = _recipe(bench, (by_id[id_] for id_ in shuffled(by_id, 0)[: round(count)]), scratch)
    costs = _each_stage(recipe, last=7)
    costs["A rerun with every stage current"] = recipe.run(None, 7, nj)
    with_folds = replace(recipe, settings=(f"repeats.folds={_FOLDS}",))
    costs[f"Adding {_FOLDS}-fold cross-validation"] = with_folds.run(None, 7, nj)
    models = len(list(recipe.exp.glob("models/*/model.json")))
    return _in_steps(costs, f"{models} models")


def _corpus(bench: Bench, hours: float, scratch: Path) -> _Timing:
    said = [utterance for utterance, _ in sentences(bench, 3600 * hours)]
    return _in_steps(_each_stage(_recipe(bench, said, scratch), last=6), f"{len(said)} sentences")


def _recipe(bench: Bench, utterances: Iterable[Utterance], scratch: Path) -> commands.Recipe:
    for utterance in utterances:
        audio = scratch / "corpus" / utterance.speaker / f"{utterance.id}{utterance.audio.suffix}"
        audio.parent.mkdir(parents=True, exist_ok=True)
        audio.symlink_to(utterance.audio)
        audio.with_suffix(".txt").write_text(utterance.text, "utf-8")
    return commands.Recipe(bench, scratch / "corpus", scratch / "exp")


def _each_stage(recipe: commands.Recipe, last: int) -> dict[str, Cost]:
    """Each is a run of its own, and so pays for starting run.sh."""
    nj = recipe.bench.jobs.nj
    return {f"Stage {stage}": recipe.run(stage, stage, nj) for stage in range(last + 1)}


def _in_steps(costs: dict[str, Cost], outcome: str) -> _Timing:
    steps = {step: cost.seconds for step, cost in costs.items()}
    return _Timing(sum(costs.values(), Cost()), outcome, steps)
