"""Results as plain text, for the terminal."""

import os
import re
import shlex
from collections.abc import Iterator, Sequence

from stress.clinic.letters import split_letters
from stress.clinic.outcome import MeasuredWord
from stress.lexicon.patterns import DROPPED
from stress.score import reasons

CAVEAT = (
    "lexstress supports a clinician's judgement. It has not been validated on the speech of"
    " children with apraxia."
)
_LETTERS = {"S": "main stress", "s": "secondary stress", "W": "weak", DROPPED: "dropped"}

Row = Sequence[str]


def describe_words(words: Sequence[MeasuredWord]) -> str:
    """Return a line for each word, then the syllables of each that has a pattern to hear."""
    rows: list[Row] = [("word", "target", "heard", "verdict", "p_error", "")]
    for word in words:
        result = word.result
        p_error = "" if result.p_error is None else f"{result.p_error:.2f}"
        verdict = "" if result.reason == reasons.NOT_A_WORD and len(words) > 1 else result.verdict
        remarks = "; ".join(_remarks(word))
        rows.append((result.word, result.expected, result.heard, verdict, p_error, remarks))
    used = "".join(word.result.expected + word.result.heard for word in words)
    key = ", ".join(f"{letter} = {name}" for letter, name in _LETTERS.items() if letter in used)
    syllables: list[Row] = [
        ("syllable", "seconds", "vowel ms", "peak dB", "peak Hz", "gap ms", "p_strong", "")
    ]
    syllables += [row for word in words if word.syllables for row in _syllable_lines(word)]
    tables = [f"{in_columns(rows)}\n({key})" if key else in_columns(rows)]
    return "\n\n".join([*tables, in_columns(syllables)] if len(syllables) > 1 else tables)


def describe_speech(words: Sequence[MeasuredWord]) -> str:
    """Return the syllables of a recording with no text, stretch by stretch."""
    rows: list[Row] = [("stretch", "heard", "seconds", "p_strong", "")]
    for word in words:
        for s in word.result.syllables:
            stretch = str(word.result.index + 1) if s is word.result.syllables[0] else ""
            times = f"{s.start:.2f}-{s.end:.2f}"
            rows.append((stretch, word.result.heard[s.index], times, *_strength(s.p_strong)))
    if len(rows) == 1:
        return "unscorable: " + (words[0].result.reason if words else "no speech was found")
    return in_columns(rows)


def command(*words: object) -> str:
    """Return a `lexstress` command to copy, quoted for this system's shells."""
    if os.name != "nt":
        return shlex.join(["lexstress", *map(str, words)])
    quoted = (
        word if re.fullmatch(r"[\w./\\:-]+", word) else f'"{word}"' for word in map(str, words)
    )
    return " ".join(["lexstress", *quoted])


def printable(text: str) -> str:
    """Return a user's text without the control characters that a terminal would obey."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", "?", text)


def _remarks(word: MeasuredWord) -> Iterator[str]:
    if word.result.reason:
        yield word.result.reason
    elif word.result.guessed:
        yield "pronunciation guessed"
    if word.result.close_call:
        yield "a close call: check by ear"
    if word.measures.segregated:
        yield f"not smooth: a gap of {word.measures.gap_ms:.0f} ms"


def _syllable_lines(word: MeasuredWord) -> Iterator[Row]:
    heard = word.result.heard
    said = {syllable.index: syllable for syllable in word.result.syllables}
    for index, letters in enumerate(split_letters(word.result.word, len(heard))):
        letters = letters.upper() if heard[index] == "S" else letters.lower()
        if index in said and index in word.syllables:
            syllable, measures = said[index], word.syllables[index]
            numbers = (
                measures.vowel_ms,
                measures.peak_db,
                measures.peak_f0_hz,
                measures.gap_before_ms,
            )
            yield (
                letters,
                f"{syllable.start:.2f}-{syllable.end:.2f}",
                *("" if number is None else f"{number:.0f}" for number in numbers),
                *_strength(syllable.p_strong),
            )
        elif heard[index] == DROPPED:
            yield letters, "dropped", *[""] * 6


def _strength(p_strong: float) -> tuple[str, str]:
    return f"{p_strong:.2f}", "#" * round(10 * p_strong)


def in_columns(rows: Sequence[Row]) -> str:
    """Return rows as lines, with their cells padded into columns."""
    rows = [list(map(printable, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
