"""Finding a child's attempts in constructed visits, and what that costs."""

import argparse
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from local.benchmark import commands
from local.benchmark.bench import Bench
from local.benchmark.inputs import sentences
from local.benchmark.report import Table, rate, rate_cells
from local.benchmark.scoring import scorer_for
from local.benchmark.sets.visits import CHILD, KINDS, THERAPIST, Event, visits
from stress.corpus.utterances import Utterance
from stress.recipe.evaluate.markdown import percent
from stress.sound.audio import RATE, read_audio, write_wav
from stress.sound.recording import Recording
from stress.visit.attempts import find_attempts
from stress.visit.result import Visit

PARTS = ("attempts", "cost")
RIGHT, ADULT, OTHER_WORD = "right", "the adult", "another word"
_COVERED = 0.6  # of an attempt's length, by a trial that finds it
_HOW_TO_READ = (
    "The visits are constructed from real words. The targets are 95% found, and at most 2% of "
    "trials the adult or another word. Intervals are 95%, from a bootstrap over visits."
)


@dataclass
class JudgedVisit:
    """One visit: each attempt's kind and whether it was found, and what each trial really was."""

    name: str
    sure: bool
    attempts: list[tuple[str, bool]] = field(default_factory=list)
    trials: list[tuple[str, bool]] = field(default_factory=list)  # and whether it was scored

    @classmethod
    def of(
        cls, name: str, events: Sequence[Event], visit: Visit, scored: list[bool]
    ) -> "JudgedVisit":
        result, found = cls(name, visit.sure), set()
        for token, has_verdict in zip(visit.attempts, scored, strict=True):
            shared = [min(token.end, e.end) - max(token.start, e.start) for e in events]
            event = events[shared.index(max(shared))]
            if event.who == CHILD and event.entry == token.entry and event not in found:
                outcome = RIGHT
                if max(shared) >= _COVERED * (event.end - event.start):
                    found.add(event)
            else:
                outcome = ADULT if event.who == THERAPIST else OTHER_WORD
            result.trials.append((outcome, has_verdict))
        result.attempts = [(event.kind, event in found) for event in events if event.kind]
        return result


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--minutes", type=float, default=60, help="for cost (%(default)s)")


def measure(bench: Bench, args: argparse.Namespace) -> Iterator[Table]:
    casts = visits(bench)
    if "attempts" in args.only:
        judge = partial(_judged_visit, bench.model)
        judged = {cast: list(bench.jobs.imap(cast, judge, own)) for cast, own in casts.items()}
        yield _by_cast(judged)
        yield _by_kind([each for own in judged.values() for each in own])
    if "cost" in args.only:
        with tempfile.TemporaryDirectory(prefix=".visits.", dir=bench.work) as scratch:
            yield _cost(bench, casts["woman, her own voice raised"][0], args.minutes, Path(scratch))


def _judged_visit(model: Path | None, constructed: Utterance) -> JudgedVisit:
    scorer, texts = scorer_for(model), constructed.custom["list"]
    samples = read_audio(constructed.audio)
    visit = find_attempts(samples, [scorer.targets(text) for text in texts], scorer)
    results = (
        scorer.score(Recording.cut(samples, token.start, token.end), texts[token.entry])
        for token in visit.attempts
    )
    scored = [result.words[0].verdict != "unscorable" for result in results]
    events = [Event(*event) for event in constructed.custom["events"]]
    return JudgedVisit.of(constructed.speaker, events, visit, scored)


def _by_cast(casts: dict[str, list[JudgedVisit]]) -> Table:
    header = ["Visits", "n", "Unsure", "Attempts", "Found, %", "Interval", "Trials"]
    header += ["The adult, %", "Another word, %", "Either, of those scored, %"]
    table = Table("Constructed visits", header, note=_HOW_TO_READ)
    everything = [each for own in casts.values() for each in own]
    for cast, judged in {**casts, "all": everything}.items():
        found = _found(judged, KINDS)
        trials = [trial for each in judged for trial in each.trials]
        wrong = {
            "adult": _share([outcome == ADULT for outcome, _ in trials]),
            "other_word": _share([outcome == OTHER_WORD for outcome, _ in trials]),
            "wrong_of_scored": _share([outcome != RIGHT for outcome, scored in trials if scored]),
        }
        unsure = sum(not each.sure for each in judged)
        cells = [cast, len(judged), unsure, *rate_cells(found), len(trials)]
        figures = {"found": found, "trials": len(trials), "unsure": unsure, **wrong}
        table.add([*cells, *map(percent, wrong.values())], figures)
    return table


def _by_kind(judged: list[JudgedVisit]) -> Table:
    table = Table("Attempts found, by kind", ["Attempt", "n", "Found, %", "Interval"])
    for kind in KINDS:
        found = _found(judged, [kind])
        table.add([kind, *rate_cells(found)], found)
    return table


def _found(judged: list[JudgedVisit], kinds: Sequence[str]) -> dict[str, Any]:
    cases = [(found, t.name) for t in judged for kind, found in t.attempts if kind in kinds]
    return rate([found for found, _ in cases], [name for _, name in cases])


def _share(cases: list[bool]) -> float | None:
    return sum(cases) / len(cases) if cases else None


def _cost(bench: Bench, visit: Utterance, minutes: float, scratch: Path) -> Table:
    """Score one visit, said over and over, beside read speech of that length with its text."""
    recording, text, word_list = (scratch / name for name in ("a.wav", "a.txt", "words.txt"))
    said = [utterance for utterance, _ in sentences(bench, 60 * minutes)]
    write_wav(recording, np.concatenate([utterance.recording().original for utterance in said]))
    text.write_text("\n".join(utterance.text for utterance in said), "utf-8")
    transcribed = commands.score(bench, recording, text, "--out", scratch / "read", nj=1)
    write_wav(recording, np.resize(read_audio(visit.audio), round(60 * minutes * RATE)))
    word_list.write_text("\n".join(visit.custom["list"]), "utf-8")
    found = commands.score(bench, recording, "--words", word_list, "--out", scratch / "found", nj=1)
    header = ["Recording", "Seconds", "Times the transcribed", "Largest process, MB"]
    table = Table(f"Scoring {minutes:g} minutes on one core, report included", header)
    for name, cost in (("Read speech, with its transcript", transcribed), ("A visit", found)):
        ratio = cost.seconds / transcribed.seconds
        cells = [name, f"{cost.seconds:.1f}", f"{ratio:.2f}", round(cost.largest_mb)]
        table.add(cells, asdict(cost) | {"ratio": ratio})
    return table
