"""Yes and no are never read the wrong way round, however the header is worded."""

import pytest

from stress.sheet.hints import parse_roles

YES_IS_RIGHT = """
Rater|rater_1|R1|Rater #2|Rater no. 1|Rater A|rater_jo|Therapist (Sarah Lee)|SLP: Maria|Jo (SLP)
Jo's rating|Stress (JB)|Stress (Sarah)|Jo correct|StressOK|Correct (Y/N)|Correct (0/1)|Stress WNL
No stress errors|Error-free|Without errors|Not wrong|Correct/Incorrect|Pass/Fail|Correct or not
Stress (1=correct, 0=incorrect)|Stress (0=error)|Stress (correct=1, wrong=0)|Stress 1 right 0 wrong
Stress error (0=yes 1=no)|Correct (1) / Incorrect (0)|Did the child stress it correctly?
Stress matches target|Sounds correct|No gaps|Smooth/choppy|Rater (0 if wrong)|SLP 2 (1=ok, 0=not ok)
Rater (1=correct, 0=wrong)
"""
YES_IS_WRONG = """
Stress deviant|Stress impaired?|Unusual stress|Stress missed|Stress mismatch|Not OK|Never correct
Stress isn't right|Stress doesn't match|Stress off-target|Stress ✗|Error or not|Jo wrong|Dysprosody
Stress (1=error)|Stress (1 = incorrect, 0 = correct)|Stress (0=correct)|Rater (1 if wrong)
Stress (correct=0, wrong=1)|Correct (0) / Incorrect (1)|Stress: 0 correct 1 wrong|rater_jo_error
Non-fluent|Sounds distorted
"""
UNCLEAR = """
Stress wonky|Weird Stress|Stress Flat?|Stress (Robotic)|Stress absent|No stress|Unstressed
Lacks correct stress|Correct stress missing|Stress rarely correct|Wrong or missing stress
No stress or wrong stress|Stress ≠ target|Non-target stress|Therapist concerned?|SLP flag
SLP stress wobble|Severity rating|Incorrect/Correct (1/0)|Correct/Incorrect (0/1)|No response
Not attempted|Lunch OK|Unsmooth|Stress (blank if correct)|Hard to stress correctly
"""


def headers(text):
    return text.strip().replace("\n", "|").split("|")


def sheet_of(header):
    return f'audio,word,"{header}"\na.wav,tiger,1\nb.wav,tiger,0\n'


def rated_right(sheet):
    """Whether each trial was rated right, in stress, sounds or smoothness."""
    found = []
    for trial in sheet.trials:
        found += [rating.judgement == "correct" for rating in trial.ratings.values()]
        found += [*trial.sounds.values(), *trial.smooth.values()]
    return found


@pytest.mark.parametrize("header", headers(YES_IS_RIGHT))
def test_one_means_right(read, header):
    assert rated_right(read(sheet_of(header))) == [True, False]


@pytest.mark.parametrize("header", headers(YES_IS_WRONG))
def test_one_means_wrong(read, header):
    assert rated_right(read(sheet_of(header))) == [False, True]


@pytest.mark.parametrize("header", headers(UNCLEAR))
def test_an_unclear_header_waits_for_the_user_to_say(read, header):
    sheet = read(sheet_of(header))
    assert rated_right(sheet) == []
    assert "does not show whether yes means right or wrong" in sheet.notes[0]
    for role, expected in (("rater", [True, False]), ("errors", [False, True])):
        roles = parse_roles([f"{header}={role}"])
        assert rated_right(read(sheet_of(header), roles=roles)) == expected


def test_a_key_explains_only_its_own_marks(read):
    sheet = read("audio,word,Stress (0=correct)\na.wav,tiger,0\nb.wav,tiger,yes\n")
    assert rated_right(sheet) == [True]
    assert "'yes' in trial 2" in sheet.notes[0]


def test_a_mark_about_the_recording_is_no_rating(read):
    assert read("audio,word,Audio OK?\na.wav,tiger,ok\nb.wav,tiger,no\n").raters == []
