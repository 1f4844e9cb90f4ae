"""Each column gets its role, and each cell is used or named."""

import datetime

import pytest

from stress.errors import LexstressError
from stress.sheet.hints import parse_roles
from stress.sheet.sources import read_sheet
from stress.sheet.values import age_years


def column(header, *cells, more=""):
    """A sheet of the word tiger with one column more. `more` adds a header and its one value."""
    extra_header, _, extra = more.partition("=")
    rows = [f"{n}.wav,tiger,{cell},{extra}" for n, cell in enumerate(cells)]
    return "\n".join([f"audio,word,{header},{extra_header}", *rows])


def said(sheet):
    return [" ".join(map(str, trial.ratings.values())) for trial in sheet.trials]


@pytest.mark.parametrize(
    "header",
    [
        *("Subject", "Child name", "Patient", "Child's name", "ChildName", "Participant #"),
        *("Name of child", "client_ID", "Student", "Name", "Initials", "Child (initials)", "PID"),
        *("Childs name", "Participants", "Patient ref", "Pseudonym"),
    ],
)
def test_the_childs_column(read, header):
    assert [t.speaker for t in read(column(header, "Maya", "Liam")).trials] == ["Maya", "Liam"]


@pytest.mark.parametrize(
    "header", ["Therapist name", "Name (therapist)", "Rater ID", "Parent name"]
)
def test_other_peoples_names_are_not_the_childs(read, header):
    assert {trial.speaker for trial in read(column(header, "Jo", "Al")).trials} == {""}


def test_two_children_with_one_first_name(read):
    sheet = read("First name,Surname,audio,word\nMaya,Li,a.wav,tiger\nMaya,Ng,b.wav,tiger\n")
    assert [trial.speaker for trial in sheet.trials] == ["Maya Li", "Maya Ng"]
    rows = "Child,Subject ID,audio,word\nMaya,7,a.wav,tiger\nMaya,8,b.wav,tiger\n"
    with pytest.raises(LexstressError, match='--column "Subject ID=child"'):
        read(rows)
    assert [t.speaker for t in read(rows, roles={"subject id": "speaker"}).trials] == ["7", "8"]


def test_an_id_that_counts_the_rows_is_no_child(read):
    assert {trial.speaker for trial in read(column("ID", *range(1, 7))).trials} == {""}


@pytest.mark.parametrize(
    "header",
    [
        "target",
        "expected stress",
        "Correct stress",
        "Stress (target)",
        "Target beats",
        "Stress",
        "Stress (S/W)",
        "Stress\uff08S/W\uff09",
        "Pattern (e.g. WSW)",
        "Target stress (from the manual)",
    ],
)
def test_every_cell_of_a_column_of_targets_is_passed_on(read, header):
    sheet = read(column(header, "WS", "W-S", "n/a", "tiGER", "tiger", "Ss", "loud", "?"))
    patterns = [trial.pattern for trial in sheet.trials]
    assert patterns == ["WS", "W-S", None, "tiGER", None, "Ss", "loud", None]
    assert "not known" in sheet.trials[-1].fault
    assert sheet.raters == []


@pytest.mark.parametrize("header", ["Stress pattern expected", "Intended", "SW/WS", "Correct"])
def test_headers_that_mean_targets_only_over_patterns(read, header):
    sheet = read(column(header, "WS", "SW"))
    assert ([trial.pattern for trial in sheet.trials], sheet.raters) == (["WS", "SW"], [])


def test_a_target_beside_another_pattern_is_the_one_that_says_so(read):
    sheet = read(column("Stress", "WS", "WS", more="Target=SW"))
    assert ([trial.pattern for trial in sheet.trials], sheet.raters) == (["SW", "SW"], [])
    assert "'Stress' is only carried along" in sheet.notes[0]


@pytest.mark.parametrize(
    ("header", "cells", "ratings"),
    [
        ("Rater 1", ["✓", "✗", "✔️", "❌"], ["correct", "wrong", "correct", "wrong"]),
        ("Stress (heard)", ["w-s", "-S", "W S", "Ss"], ["WS", "-S", "WS", "Ss"]),
        ("Produced", ["weak-strong", "SS"], ["WS", "SS"]),
        ("Correct stress", ["yes", "N"], ["correct", "wrong"]),
        ("Beats", ["1", "0", ""], ["correct", "wrong", ""]),
        ("Incorrect?", ["no", "yes", "right"], ["correct", "wrong", "correct"]),
        ("Stress error", ["0", "1"], ["correct", "wrong"]),
        ("Stress atypical?", ["n", "y"], ["correct", "wrong"]),
        ("Stress problem", ["0", "1"], ["correct", "wrong"]),
        ("Stress correct (0=yes 1=no)", ["0", "1"], ["correct", "wrong"]),
        ("Error free", ["yes", "no"], ["correct", "wrong"]),
        ("Error", ["x", ""], ["wrong", ""]),
        ("Right or wrong", ["1", "0"], ["correct", "wrong"]),
        ("Equal stress?", ["yes", "no"], ["equal", ""]),
        ("SLP", ["right", "-", "n/a", "Equal stress"], ["correct", "", "", "equal"]),
        ("SLP", ["+", "-"], ["correct", "wrong"]),
        ("Judge", ["wrong - equal", "no (WS)", "right: SW"], ["equal", "wrong", "correct"]),
        ("Heard", ["tiGER", "TI-ger"], ["WS", "SW"]),
        ("Stress error?", ["yes (equal)", "no (SW)", "none"], ["equal", "correct", "correct"]),
        ("Stress (tick if wrong)", ["✓", ""], ["wrong", ""]),
        ("Stress (x = correct)", ["x", ""], ["correct", ""]),
        ("Stress (1=error)", ["1", ""], ["wrong", ""]),
        ("Stress wonky", ["right", "wrong"], ["correct", "wrong"]),
        ("Beats", ["1", "1"], ["correct", "correct"]),
        ("Correct stress", ["1", ""], ["correct", ""]),
        ("Second rater", ["dropped", "Correct!"], ["dropped", "correct"]),
    ],
)
def test_ratings_of_stress(read, header, cells, ratings):
    sheet = read(column(header, *cells))
    assert (said(sheet), sheet.notes) == (ratings, [])
    assert not any(trial.pattern for trial in sheet.trials)


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("Score", ["1", "2", "0"]),
        ("Rater", ["1", "1", "1"]),
        ("Jo", ["✓", "✗"]),
        ("Therapist model given", ["yes", "no"]),
        ("Word correct", ["yes", "no"]),
        ("Error?", ["✓", "✗"]),
        ("Correct", ["x", ""]),
        ("Correct", ["x", "n/a"]),
        ("Correct", ["WAHR", "FALSCH"]),
        ("Stress error", ["+", "-"]),
        ("Stress OK", ["yes (equal)"]),
        ("Beats", ["2", "3"]),
        ("Child", ["SW", "WS"]),
        ("Stress (child)", ["SW", "WS"]),
        ("Pattern (attempt)", ["SW", "WS"]),
        ("Primary stress", ["SW", "WS"]),
    ],
)
def test_marks_that_could_mean_something_else_are_named_and_not_used(read, header, cells):
    sheet = read(column(header, *cells))
    assert not any(said(sheet))
    assert repr(header) in sheet.notes[0]


def test_a_therapists_name_is_no_rating(read):
    sheet = read(column("Therapist", "SLP A", "SLP B"))
    assert (sheet.raters, sheet.notes) == ([], [])


def test_a_cell_that_is_no_rating_is_named(read):
    sheet = read(column("rater", "right", "unsure", "wrong"))
    assert said(sheet) == ["correct", "", "wrong"]
    assert "'unsure' in trial 2" in sheet.notes[0]


def test_sounds_and_smoothness_are_never_a_judgement_of_stress(read):
    sheet = read(
        "audio,word,Sounds correct,Rater 1 smooth,Segregated?,Beats,Correct\n"
        "a.wav,tiger,✗,yes,no,✓,no\nb.wav,tiger,✓,choppy,yes,,no\n"
    )
    assert sheet.raters == ["Beats"]
    assert said(sheet) == ["correct", ""]
    assert [list(trial.sounds.values()) for trial in sheet.trials] == [[False], [True]]
    assert [list(trial.smooth.values()) for trial in sheet.trials] == [[True] * 2, [False] * 2]


def test_a_header_of_two_rows(read):
    sheet = read("audio,word,Rater 1,,\n,,Sounds,Beats,Smooth\na.wav,tiger,0,1,0\nb.wav,x,1,0,1\n")
    assert (sheet.raters, said(sheet)) == (["Rater 1 Beats"], ["correct", "wrong"])
    assert sheet.trials[0].sounds == {"Rater 1 Sounds": False}


def test_pasted_tables_may_have_their_columns_in_another_order(read):
    sheet = read("child,audio,word\nC1,a.wav,tiger\nword,audio,Subject\nlion,b.wav,C2\n")
    assert [(t.speaker, t.text) for t in sheet.trials] == [("C1", "tiger"), ("C2", "lion")]


@pytest.mark.parametrize(
    ("header", "cells", "span"),
    [
        ("Start (min),End (min)", "1.5,1.75", (90, 105)),
        ("Start (min),End", "1:30,1.75", (90, 105)),
        ("start_ms,end_ms", '500,"1,250"', (0.5, 1.25)),
        ("Start (min.sec),End (min.sec)", "1.3,1.32", (90, 92)),
        ("From (mm:ss),To (mm:ss)", "01:30,01:32", (90, 92)),
        ("start,end", "1'30,1m32", (90, 92)),
        ("start,end", "1 250.5,1 251 s", (1250.5, 1251)),
        ("Onset,Duration (ms)", "90,500", (90, 90.5)),
    ],
)
def test_times_are_in_their_headers_unit(read, header, cells, span):
    (trial,) = read(f"audio,word,{header}\na.wav,tiger,{cells}\n").trials
    assert (trial.start, trial.end, trial.fault) == (*span, "")


@pytest.mark.parametrize("cell", ["1 30", "1m 30s 500ms", "1:30 500"])
def test_numbers_with_a_space_between_them_are_not_run_together(read, cell):
    (trial,) = read(f"audio,word,start\na.wav,tiger,{cell}\n").trials
    assert trial.fault == f"start: {cell!r} is not a time in seconds"


def test_minutes_that_excel_took_for_hours(tmp_path, workbook):
    row = ["a.wav", "tiger", datetime.time(1, 30), datetime.timedelta(hours=25, minutes=2)]
    workbook(tmp_path / "t.xlsx", Trials=[["audio", "word", "start", "end"], row])
    sheet = read_sheet(tmp_path / "t.xlsx")
    assert (sheet.trials[0].start, sheet.trials[0].end) == (90, 25 * 60 + 2)
    assert "minutes and seconds" in sheet.notes[0]


def test_a_trial_with_no_start_does_not_take_in_the_trials_before_it(read):
    sheet = read("audio,word,start,end\na.wav,tiger,,2\na.wav,lion,3,4\na.wav,tiger,,6\n")
    assert [trial.fault for trial in sheet.trials] == ["", "", "the row has an end and no start"]


def test_a_trial_with_no_end_stops_where_the_next_starts(read):
    sheet = read("audio,word,start\na.wav,tiger,5\n,lion,1\nb.wav,lion,3\n")
    found = [(trial.audio, trial.start, trial.end) for trial in sheet.trials]
    assert found == [("a.wav", 5, None), ("a.wav", 1, 5), ("b.wav", 3, None)]


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("Age (months)", "66"),
        ("age_mo", "66"),
        ("Age in years", "5.5"),
        ("Age (y;m)", "5;6"),
        ("Age (years),Age (months)", "5,6"),
    ],
)
def test_ages_are_in_their_headers_unit(read, header, cells):
    (trial,) = read(f"audio,word,{header}\na.wav,tiger,{cells}\n").trials
    assert age_years(trial.cells["age"]) == 5.5


def test_the_user_may_name_any_role(read):
    rows = "Take,Thing,Kiddo,Jo,Name\na.wav,tiger,C1,✗,x\n"
    with pytest.raises(LexstressError, match='--column "NAME=audio"'):
        read(rows)
    roles = parse_roles(["take=audio", "word=Thing", "Kiddo=child", "Jo=rater", "Name=ignore"])
    sheet = read(rows, roles=roles)
    assert [(t.audio, t.text, t.speaker) for t in sheet.trials] == [("a.wav", "tiger", "C1")]
    assert said(sheet) == ["wrong"]
    with pytest.raises(LexstressError, match="'Kido', which is not there"):
        read(rows, roles=roles | {"Kido": "phase"})
    with pytest.raises(LexstressError, match="NAME=ROLE"):
        parse_roles(["Kiddo=person"])
