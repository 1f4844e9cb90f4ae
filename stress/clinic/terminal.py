"""Results as plain text, for the terminal."""

import re
from collections.abc import Sequence

from stress.clinic.letters import split_letters
from stress.clinic.outcome import MeasuredWord, Outcome
from stress.clinic.summary import by_target

CAVEAT = (
    "lexstress supports a clinician's judgement. It has not been validated on the speech of"
    " children with apraxia."
)


def describe_words(words: Sequence[MeasuredWord]) -> str:
    """A line for each word, then the syllables of each that has a pattern to hear."""
    rows: list[Sequence[str]] = [("word", "target", "heard", "verdict", "p_error", "")]
    for word in words:
        result = word.result
        p_error = "" if result.p_error is None else f"{result.p_error:.2f}"
        remark = result.reason or ("pronunciation guessed" if result.guessed else "")
        rows.append((result.word, result.expected, result.heard, result.verdict, p_error, remark))
    syllables: list[Sequence[str]] = [
        ("syllable", "seconds", "vowel ms", "peak dB", "peak Hz", "gap ms", "p_strong", "")
    ]
    for word in words:
        if word.syllables:
            letters = split_letters(word.result.word, len(word.result.heard))
            for s in word.result.syllables:
                m = word.syllables[s.index]
                numbers = (m.vowel_ms, m.peak_db, m.peak_f0_hz, m.gap_before_ms)
                syllables.append(
                    (
                        letters[s.index].upper() if s.p_strong >= 0.5 else letters[s.index],
                        f"{s.start:.2f}-{s.end:.2f}",
                        *("" if number is None else f"{number:.0f}" for number in numbers),
                        *_strength(s.p_strong),
                    )
                )
    return "\n\n".join(_aligned(table) for table in (rows, syllables) if len(table) > 1)


def describe_speech(words: Sequence[MeasuredWord]) -> str:
    """For a recording with no text: its syllables, stretch by stretch."""
    rows: list[Sequence[str]] = [("stretch", "heard", "seconds", "p_strong", "")]
    for word in words:
        for s in word.result.syllables:
            stretch = str(word.result.index + 1) if s is word.result.syllables[0] else ""
            times = f"{s.start:.2f}-{s.end:.2f}"
            rows.append((stretch, word.result.heard[s.index], times, *_strength(s.p_strong)))
    if len(rows) == 1:
        return "unscorable: " + (words[0].result.reason if words else "no speech was found")
    return _aligned(rows)


def describe_batch(outcomes: Sequence[Outcome]) -> str:
    rows: list[Sequence[str]] = [
        ("target", "correct", "95% interval", "n", "equal", "misplaced", "unscorable")
    ]
    for target, group in by_target(outcomes).items():
        tally = group.tally
        percent = "" if tally.percent is None else f"{tally.percent:.0f}%"
        interval = "{:.0f}-{:.0f}%".format(*tally.interval) if tally.interval else ""
        counts = (tally.scorable, tally.equal, tally.misplaced, tally.unscorable)
        rows.append((target, percent, interval, *map(str, counts)))
    # One mistake, such as a wrong folder, often lies behind them all.
    for outcome in outcomes:
        for word in outcome.targets:
            if word.result.verdict == "unscorable":
                why = (
                    f"The first unscorable word, in trial {outcome.trial.row}: {word.result.reason}"
                )
                return f"{_aligned(rows)}\n\n{_aligned([[why]])}"
    return _aligned(rows)


def _strength(p_strong: float) -> tuple[str, str]:
    return f"{p_strong:.2f}", "#" * round(10 * p_strong)


def _aligned(rows: Sequence[Sequence[str]]) -> str:
    rows = [[re.sub(r"[\x00-\x1f\x7f-\x9f]", "?", cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
