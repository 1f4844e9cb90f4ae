"""A card for each word that is judged: its verdict, its beats, its measures and its sound.

A long sheet has thousands of cards, so the parts with many small pieces are built here, which
takes a fraction of a template's time. card.html has the rest.
"""

import base64
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from html import escape
from itertools import zip_longest

from stress.clinic.clips import Clip, mu_law_wav
from stress.clinic.letters import split_letters
from stress.clinic.outcome import MeasuredWord, Outcome
from stress.clinic.report.doubt import doubts
from stress.clinic.report.privacy import FileLabel, without_files
from stress.clinic.report.templates import number, templates
from stress.score.result import WordResult

_FIGURES_PLACE = b"<!-- figure -->"
_FIGURE_START = (
    '<figure data-picture="{}"><button class="play" aria-label="Play {}"></button>'
    '<div class="picture"></div><noscript><audio controls preload="none"'
    ' src="data:audio/wav;base64,'
)
_FIGURE_END = b'"></audio></noscript></figure>'
_PARTIAL = b'<p class="note">This is only part of a long trial, and may miss the attempt.</p>'
_NEIGHBOURS = 4  # words shown on either side of a word in a sentence
_STRENGTHS = {"S": "main", "s": "secondary", "W": "weak", "-": "missing"}


@dataclass(frozen=True, eq=False)
class Card:
    """The card of the word at `index`. `html` has a place for the figure, if its sound fits.

    `kinds` are the filters that find the card: its final judgement, and any of `doubtful`, `gap`
    and `overruled`. `figure_start` is the figure up to its sound, which takes `sound_bytes`. A
    card with no clip has neither.
    """

    index: int
    kinds: tuple[str, ...]
    html: bytes
    figure_start: bytes = b""
    sound_bytes: int = 0

    def pieces(self, clip: Clip | None) -> list[bytes]:
        """Return the card's whole HTML, with a figure if it is given its clip.

        The sound is stored once, in the player for viewers with no scripts. sound.js reads it.
        """
        before, _, after = self.html.partition(_FIGURES_PLACE)
        if not clip:
            return [before, after]
        sound, note = base64.b64encode(mu_law_wav(clip.sound)), _PARTIAL if clip.partial else b""
        return [before, self.figure_start, sound, _FIGURE_END, note, after]


def draw_cards(outcome: Outcome, file: FileLabel, clips: Mapping[int, Clip]) -> Iterator[Card]:
    """Yield a card for each of a trial's targets. `clips` are by the word's index."""
    trial = outcome.trial
    start = "" if trial.start is None else " at {}:{:02}".format(*divmod(int(trial.start), 60))
    facts = (f"Trial {trial.row}", trial.date, trial.phase, trial.word_set, file.text + start)
    about = " · ".join(filter(None, facts))
    said = [word.result.word for word in outcome.words]
    for word in outcome.targets:
        result, clip = word.result, clips.get(word.result.index)
        reasons = [without_files(reason, trial) for reason in doubts(outcome, word)]
        unscorable = result.verdict == "unscorable"
        marks = {
            "doubtful": reasons,
            "gap": word.smooth is False,
            "overruled": _is_overruled(word),
        }
        kinds = (word.final, *(kind for kind, applies in marks.items() if applies))
        # What was heard in a word that may be another word would only mislead.
        heard = "" if unscorable and result.expected else result.heard
        html = card_macro()(
            trial=trial,
            word=word,
            kinds=kinds,
            about=about,
            file_key=file.key,
            context=_context(said, result.index),
            beats=_beats_html(result.word, result.expected, heard),
            measures=_measures_html(word),
            reasons=reasons,
            shares_sound=bool(clips) and not clip,
            remark="" if unscorable and reasons else without_files(result.reason, trial),
        ).encode(errors="replace")
        figure = (_figure_start(result, clip), len(clip.sound)) if clip else ()
        yield Card(result.index, kinds, html, *figure)


@cache
def card_macro() -> Callable[..., str]:
    """Return the template of a card, which takes a while to compile the first time."""
    return vars(templates().get_template("card.html").module)["card"]


def _is_overruled(word: MeasuredWord) -> bool:
    """Whether the ear and the tool disagree on right or wrong."""
    both = word.final, word.result.verdict
    return "unscorable" not in both and both.count("correct") == 1


def _context(said: list[str], index: int) -> str:
    if len(said) == 1:
        return ""
    first, last = max(index - _NEIGHBOURS, 0), index + _NEIGHBOURS + 1
    return " ".join(["…"] * (first > 0) + said[first:last] + ["…"] * (last < len(said)))


@lru_cache(maxsize=4096)
def _beats_html(word: str, expected: str, heard: str) -> str:
    """Return the HTML of two patterns: a column for each syllable, so that a long word wraps."""
    rows = {name: pattern for name, pattern in (("Target", expected), ("Heard", heard)) if pattern}
    cells = [
        [
            f'<b><i class="{_STRENGTHS.get(strength)}">{escape(letters)}</i></b>'
            for letters, strength in zip(split_letters(word, len(pattern)), pattern, strict=True)
        ]
        for pattern in rows.values()
    ]
    heads = "".join(f"<b>{name}</b>" for name in rows)
    columns = "</span><span>".join(map("".join, zip_longest(*cells, fillvalue="<b></b>")))
    label = escape(", ".join(f"{name} {pattern}" for name, pattern in rows.items()))
    body = f'<span class="heads">{heads}</span><span>{columns}</span>'
    return f'<div class="beats" role="img" aria-label="{label}">{body}</div>' if rows else ""


def _measures_html(word: MeasuredWord) -> str:
    """Return the HTML of a word's measures. It holds only figures, so it needs no escaping."""
    of = word.measures
    parts: list[tuple[str, Sequence[str]]] = []
    if of.pvi_duration is not None:
        pvis = (number(of.pvi_duration), number(of.pvi_intensity), number(of.pvi_f0))
        loudness = number(of.intensity_difference_db, 1, " dB")
        pitch = number(of.f0_difference_semitones, 1, " st")
        parts += [("PVI: duration, dB, pitch", pvis), ("1st − 2nd vowel", (loudness, pitch))]
    if of.duration_ratio is not None:
        ratios = (of.duration_ratio, of.amplitude_ratio, of.frequency_ratio)
        parts.append(("S / W: duration, amplitude, frequency", [number(r, 2) for r in ratios]))
    if of.gap_ms is not None:
        parts.append(("Gap", [number(of.gap_ms, 0, " ms")]))
    return "".join(f"<div><dt>{name}</dt><dd>{' · '.join(f)}</dd></div>" for name, f in parts)


def _figure_start(result: WordResult, clip: Clip) -> bytes:
    letters = split_letters(result.word, len(result.heard)) if clip.pitch else ()
    syllables = [
        {
            "letters": letters[s.index],
            "edges": (s.start, s.vowel_start, s.vowel_end, s.end),
            "hz": list(map(round, clip.pitch[s.index])),
        }
        for s in result.syllables
        if s.index in clip.pitch
    ]
    picture = json.dumps(
        {"start": round(clip.start, 4), "syllables": syllables, "added": clip.added}
    )
    return _FIGURE_START.format(escape(picture), escape(result.word)).encode(errors="replace")
