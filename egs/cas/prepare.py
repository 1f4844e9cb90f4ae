"""A clinic's recordings and their sheet. All of it is for testing."""

from pathlib import Path

from stress.corpus.utterances import Fault, Findings, Note, Utterance
from stress.recipe.evaluate.held_out import UNNAMED, read_held_out_sheet
from stress.sheet.values import age_years


def prepare(root: Path) -> Findings:
    sheet = read_held_out_sheet(root)
    yield from (Note(f"{sheet.path.name}: {note}") for note in sheet.notes)
    for trial in sheet.trials:
        if trial.fault:
            yield Fault(f"{sheet.path}: trial {trial.row}: {trial.fault}")
        else:
            yield Utterance(
                f"{trial.row:05}",
                trial.speaker or UNNAMED,
                trial.path,
                trial.text,
                "test",
                trial.start or 0.0,
                trial.end,
                age=age_years(trial.cells.get("age", "")),
            )
