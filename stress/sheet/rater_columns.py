"""Which columns hold ratings. Both the header and the cells must say so."""

import re
from collections.abc import Mapping

from stress.sheet.hints import Reading
from stress.sheet.marks import HeaderQuestion, read_question
from stress.sheet.rating_headers import (
    names_a_judgement,
    names_a_listener,
    names_stress,
    rated_aspect,
)
from stress.sheet.ratings import read_ratings, share_of, why_not_ratings
from stress.sheet.table import Row
from stress.sheet.values import header_words, is_blank


def rater_roles(columns: Mapping[int, tuple[str, Row]], reading: Reading) -> dict[int, str]:
    """Return the aspect that each rater's column rates, given each column's header and cells."""
    roles = {i: role for i, column in columns.items() if (role := _aspect(*column, reading))}
    words = {i: header_words(columns[i][0]) for i in roles}
    # Beside Sounds and Beats, a bare Correct sums them up, and is not a judgement of stress.
    if set(roles.values()) > {"rater"} and any(map(names_stress, words.values())):
        for i, role in list(roles.items()):
            if role == "rater" and not (names_stress(words[i]) or names_a_listener(words[i])):
                del roles[i]
                _note_not_read(reading, columns[i][0], "it may sum up the other ratings")
    return roles


def question_of(header: str, given_role: str) -> HeaderQuestion:
    """Return what a column of ratings asks. A role from `--column` settles an unclear header."""
    question = read_question(header)
    if given_role == "errors":
        return HeaderQuestion(False, one_kind=question.one_kind)
    return HeaderQuestion(True) if given_role and not question.is_clear else question


def _aspect(header: str, cells: Row, reading: Reading) -> str:
    """Return what a column rates, or nothing. One that only looks like ratings gets a note."""
    words = header_words(header)
    aspect = rated_aspect(words)
    as_if_plain = read_ratings(
        HeaderQuestion(True), "smooth" if aspect == "smooth" else "rater", cells
    )
    filled = [cell for cell in cells if cell in as_if_plain]
    understood = sum(bool(as_if_plain[cell]) for cell in filled)
    if not understood:
        is_announced = names_stress(words) or re.search("correct|error|rating", words)
        if aspect and is_announced and not all(map(is_blank, cells)):
            _note_not_read(reading, header, "its cells are neither targets nor ratings")
        return ""
    if share_of(cells, "heard") > 0.5 and not names_a_judgement(words):
        why = "its patterns could be targets or what was heard"
    elif understood < len(filled) / 2:
        why = "most of its cells are not ratings"
    else:
        why = why_not_ratings(header, cells)
    if not aspect:
        # Numbers could be anything, but other marks look like ratings under any header.
        if understood > len(filled) / 2 and not all(map(str.isdigit, filled)):
            _note_not_read(reading, header, why or "its header does not say what was rated")
        return ""
    if not why and not read_question(header).is_clear and share_of(cells, "mark") > 0.5:
        why = "its header does not show whether yes means right or wrong"
    if why:
        _note_not_read(reading, header, why)
    return "" if why else aspect


def _note_not_read(reading: Reading, header: str, why: str) -> None:
    reading.note(
        f"The column {header!r} is only carried along, since {why}."
        f' To use it, add --column "{header}=rater" (or errors, if yes means wrong;'
        " or target, sounds, smooth).",
        shareable=True,
    )
