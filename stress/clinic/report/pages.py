"""Writing the reports. With several children, report.html is an overview that links to theirs."""

import re
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from importlib.resources import files
from itertools import groupby
from typing import IO, TYPE_CHECKING, Any, NamedTuple, Self

from stress.clinic.batch import Scored
from stress.clinic.letters import split_letters
from stress.clinic.measures import NOTICEABLE_GAP_MS
from stress.clinic.outcome import Outcome
from stress.clinic.output import Output, unique_name
from stress.clinic.raters import compare_raters, judgements
from stress.clinic.report.doubt import doubts
from stress.clinic.report.progress import progress_charts
from stress.clinic.summary import CRITERION_PERCENT, by_speaker, by_target, visits
from stress.clinic.terminal import CAVEAT
from stress.sheet.trials import Sheet

if TYPE_CHECKING:
    from jinja2 import Environment

REPORT = "report.html"
MAX_SOUND_MINUTES = 45
_SOUND_BYTES = MAX_SOUND_MINUTES * 60 * 16_000 * 4 // 3
_CARDS = "<!-- cards -->"


class _Cards(NamedTuple):
    """Where a trial's cards lie in the spool."""

    offset: int
    length: int


class Reports:
    """Trials are drawn as they arrive and kept on disk, so that their sound never fills memory."""

    def __init__(self, sheet: Sheet, output: Output) -> None:
        self._raters = sheet.raters
        self._output = output
        speakers = list(dict.fromkeys(trial.speaker for trial in sheet.trials))
        taken: set[str] = set()
        self._files = {
            speaker: unique_name(_stem(speaker), ".html", taken) if speakers[1:] else REPORT
            for speaker in speakers
        }
        self.names = [REPORT, *self._files.values()]
        self._cards: dict[int, _Cards] = {}
        self._sound_bytes: Counter[str] = Counter()
        self._doubtful: Counter[str] = Counter()

    def __enter__(self) -> Self:
        self._spool: IO[bytes] = tempfile.TemporaryFile(dir=self._output.staging)
        return self

    def __exit__(self, *_: object) -> None:
        self._spool.close()

    def add(self, scored: Scored) -> Scored:
        """Draw a trial, and hand it back without its sound."""
        outcome, trial = scored.outcome, scored.outcome.trial
        self._sound_bytes[trial.speaker] += sum(len(clip.sound) for clip in scored.clips.values())
        clips = scored.clips if self._sound_bytes[trial.speaker] <= _SOUND_BYTES else {}
        cards, judged = [], judgements(outcome)
        draw = vars(_templates().get_template("card.html").module)["card"]
        for word in outcome.targets:
            result = word.result
            reasons = doubts(word, judged)
            self._doubtful[trial.speaker] += bool(reasons)
            letters = split_letters(result.word, max(len(result.heard), len(result.expected), 1))
            clip = clips.get(result.index)
            cards.append(draw(outcome, word, letters, reasons, clip))
        drawn = "".join(cards).encode(errors="replace")
        self._cards[trial.row] = _Cards(self._spool.tell(), self._spool.write(drawn))
        return replace(scored, clips={})

    def write(self, outcomes: Sequence[Outcome]) -> None:
        speakers = by_speaker(outcomes)
        for speaker, own in speakers.items():
            self._write_child(speaker, own)
        if len(speakers) > 1:
            children = [
                (speaker, self._files[speaker], by_target(own), self._doubtful[speaker])
                for speaker, own in speakers.items()
            ]
            page = self._render("overview.html", outcomes, children=children, latest={})
            self._output.stage(REPORT).write_text(page, "utf-8", "replace")

    def _write_child(self, speaker: str, outcomes: Sequence[Outcome]) -> None:
        own_visits = visits(outcomes)
        dates = list(dict.fromkeys(visit.date for visit in own_visits if visit.date))
        latest = [outcome for outcome in outcomes if outcome.trial.date in dates[-1:]]
        ages = (outcome.trial.cells.get("age") for outcome in (*latest, *reversed(outcomes)))
        page = self._render(
            "child.html",
            outcomes,
            speaker=speaker,
            age=next(filter(None, ages), ""),
            latest=by_target(latest) if len(dates) > 1 else {},
            dates=dates,
            visits=own_visits,
            charts=progress_charts(outcomes, dates) if len(dates) > 1 else [],
            cards=Counter(word.result.verdict for o in outcomes for word in o.targets),
            doubtful=self._doubtful[speaker],
            sound_limit=MAX_SOUND_MINUTES if self._sound_bytes[speaker] > _SOUND_BYTES else None,
        )
        head, _, tail = page.encode(errors="replace").partition(_CARDS.encode())
        with self._output.stage(self._files[speaker]).open("wb") as file:
            file.write(head)
            for outcome in outcomes:
                cards = self._cards[outcome.trial.row]
                self._spool.seek(cards.offset)
                file.write(self._spool.read(cards.length))
            file.write(tail)

    def _render(self, template: str, outcomes: Sequence[Outcome], **values: Any) -> str:
        page = _templates().get_template(template)
        comparisons = compare_raters(outcomes, self._raters)
        pairs = [list(scales) for _, scales in groupby(comparisons, lambda c: (c.first, c.second))]
        return page.render(trials=len(outcomes), groups=by_target(outcomes), pairs=pairs, **values)


@cache
def _templates() -> "Environment":
    """Loaded at the first result, so that the workers need not wait for it."""
    from jinja2 import Environment, PackageLoader, StrictUndefined
    from markupsafe import Markup

    templates = Environment(
        loader=PackageLoader(__package__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters |= {"number": _number}
    templates.globals |= {
        "caveat": CAVEAT,
        "criterion": CRITERION_PERCENT,
        "noticeable_gap": NOTICEABLE_GAP_MS,
        "style": Markup((files(__package__) / "report.css").read_text("utf-8")),
        "script": Markup((files(__package__) / "report.js").read_text("utf-8")),
    }
    return templates


def _number(value: float | None, digits: int = 0, unit: str = "") -> str:
    return "–" if value is None else f"{value:z.{digits}f}{unit}".replace("-", "−")


def _stem(speaker: str) -> str:
    """The prefix keeps an id such as CON or `..` from being a name that the system reserves."""
    return "reports/report-" + (re.sub(r"[^\w-]+", "_", speaker)[:50] or "no-speaker")
