"""How often each verdict is given, on words whose right verdict is known."""

from collections import Counter
from collections.abc import Sequence

from local.benchmark.listeners import Hearings
from local.benchmark.report import Table, rate, rate_cells
from stress.lexicon.patterns import ERRORS, SCORED
from stress.recipe.evaluate.markdown import percent

CORRECT = ("correct",)
_VERDICTS = (*SCORED, "unscorable")


def verdict_table(title: str, note: str) -> Table:
    header = ["Words", "Listener", "Counted", "n", "Share, %", "Interval", "Target, %"]
    return Table(title, [*header, *(f"{verdict}, %" for verdict in _VERDICTS)], 3, note)


def add_verdicts(
    table: Table, name: str, hearings: Hearings, counted: Sequence[str], target: str = ""
) -> None:
    """Add a row for each listener, with the share of all the words that got a `counted` verdict."""
    label = "any error" if tuple(counted) == ERRORS else " or ".join(counted)
    for listener, words in hearings.items():
        if not words:
            continue
        verdicts = [word.result.verdict for word in words]
        shares = {verdict: n / len(words) for verdict, n in Counter[str](verdicts).items()}
        speakers = [word.utterance.speaker for word in words]
        got = rate([verdict in counted for verdict in verdicts], speakers)
        cells = [*rate_cells(got), target]
        cells += [percent(shares.get(verdict, 0)) for verdict in _VERDICTS]
        table.add([name, listener, label, *cells], got | {"verdicts": shares})
