"""The trials and their totals, as the JSON that the page draws."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from stress.clinic.ear import Ear
from stress.clinic.letters import split_letters
from stress.clinic.outcome import MeasuredWord, Outcome, can_be_judged
from stress.clinic.report.doubt import doubts
from stress.clinic.review.reviewed import ReviewedTrial, stimulus_of
from stress.clinic.review.session import Results
from stress.clinic.statistics import Share, percent_text
from stress.clinic.summary import by_target

Json = dict[str, Any]


def changes_since(results: Results, epoch: str, revision: int) -> Json:
    """Return the trials that a page at this revision lacks, and the totals of their visits."""
    every = results.review.trials
    if epoch == results.epoch:
        trials = [every[id_] for id_, changed in results.changed.items() if changed > revision]
    else:
        trials = list(every.values())
    return {
        "is_complete": epoch != results.epoch,
        "notes": results.review.notes_on(results.run.sheet),
        "epoch": results.epoch,
        "revision": results.revision,
        "trials": [_trial(results, reviewed) for reviewed in trials],
        "totals": _totals(results, {_visit(reviewed) for reviewed in trials}),
    }


def _trial(results: Results, reviewed: ReviewedTrial) -> Json:
    trial, decision, scored = reviewed.trial, reviewed.decision, results.scored(reviewed)
    return {
        "id": reviewed.id,
        "row": trial.row,
        "audio": trial.audio,
        "recording": results.source(reviewed).fingerprint or reviewed.id,
        "duration": scored and scored.file_duration,
        "speaker": trial.speaker,
        "date": trial.date,
        "visit": _visit(reviewed),
        "word": stimulus_of(trial),
        "span": (trial.start, trial.end),
        "added": bool(decision.added),
        "discarded": decision.discarded,
        "ears": decision.ears,
        "words": scored and _words(scored.outcome),
    }


def _words(outcome: Outcome) -> list[Json]:
    """Each word as it stood before the review, so that the list keeps its order as she decides."""
    return [_word(outcome, replace(word, reviewed=Ear())) for word in outcome.targets]


def _word(outcome: Outcome, word: MeasuredWord) -> Json:
    result = word.result
    count = max(len(result.heard), len(result.expected), 1)
    return {
        "index": result.index,
        "text": result.word,
        "letters": split_letters(result.word, count),
        "expected": result.expected,
        "heard": result.heard,
        "verdict": result.verdict,
        "can_be_judged": can_be_judged(word),
        "unreviewed": Ear(word.final, word.sounds, word.smooth),
        "gap_ms": word.measures.gap_ms,
        "ratings": outcome.ratings_of(word),
        "doubts": doubts(outcome, word),
        "syllables": [(s.index, s.start, s.end) for s in result.syllables],
    }


def _visit(reviewed: ReviewedTrial) -> str:
    """Here a visit is a child and a date, however many recordings it has."""
    return f"{reviewed.trial.speaker}\n{reviewed.trial.date}"


def _totals(results: Results, visits: Iterable[str]) -> Json:
    outcomes: dict[str, list[Outcome]] = {visit: [] for visit in visits}
    for reviewed in results.review.trials.values() if outcomes else []:
        counted = _visit(reviewed) in outcomes and not reviewed.decision.discarded
        if counted and (scored := results.scored(reviewed)):
            outcomes[_visit(reviewed)].append(reviewed.applied_to(scored.outcome))
    return {visit: _sums(own) for visit, own in outcomes.items()}


def _sums(outcomes: list[Outcome]) -> Json:
    groups = by_target(outcomes)
    shares = {kind: Share(g.tally.correct, g.tally.scorable) for kind, g in groups.items()}
    every = groups["all"]
    shares |= {"smooth": every.smooth, "all_three": every.all_three}
    return {
        "by_ear": every.by_ear,
        "unscorable": every.tally.unscorable,
        **{
            name: {"percent": percent_text(share.percent), "count": share.count, "n": share.n}
            for name, share in shares.items()
        },
    }
