"""The report's Jinja templates, with the names and filters that they all share."""

from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

from stress.clinic.measures import NOTICEABLE_GAP_MS
from stress.clinic.statistics import ERROR_KINDS, round_half_up
from stress.clinic.summary import CRITERION_PERCENT, CRITERION_WORDS
from stress.clinic.terminal import CAVEAT

if TYPE_CHECKING:
    from jinja2 import Environment

JUDGEMENT_NAMES = {
    "correct": "Correct",
    "equal": "Equal stress",
    "misplaced": "Misplaced stress",
    "dropped": "Dropped syllable",
    "added": "Added syllable",
    "wrong": "Wrong",
    "unscorable": "Unscorable",
    "monosyllable": "One syllable",
}
_STYLES = ("summary.css", "trials.css", "print.css")
_SCRIPTS = ("sound.js", "picture.js", "trials.js")


@cache
def templates() -> "Environment":
    """Return the templates. Jinja loads only now, since the review starts without them."""
    from jinja2 import Environment, PackageLoader, StrictUndefined
    from markupsafe import Markup

    def joined(names: tuple[str, ...]) -> Markup:
        return Markup("\n".join((files(__package__) / name).read_text("utf-8") for name in names))

    environment = Environment(
        loader=PackageLoader(__package__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters["number"] = number
    environment.globals |= {
        "caveat": CAVEAT,
        "criterion": CRITERION_PERCENT,
        "criterion_words": CRITERION_WORDS,
        "error_kinds": ERROR_KINDS,
        "noticeable_gap": NOTICEABLE_GAP_MS,
        "names": JUDGEMENT_NAMES,
        "style": joined(_STYLES),
        "script": joined(_SCRIPTS),
    }
    return environment


def number(value: float | None, digits: int = 0, unit: str = "") -> str:
    """Return a figure as the report shows it: halves rounded up, and a dash for None."""
    if value is None:
        return "–"
    return f"{round_half_up(value, digits):.{digits}f}{unit}".replace("-", "−")
