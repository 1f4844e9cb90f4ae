import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from stress.clinic.letters import split_letters
from stress.errors import LexstressError
from stress.sheet.typed_list import read_typed_list
from stress.sheet.word_list import MAX_WORDS, Prompt, read_checked_list, read_word_list


@pytest.fixture
def listed(tmp_path):
    def write(content):
        path = tmp_path / "words.txt"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.mark.parametrize(
    "line",
    [
        *("banana WSW", "banana W-S-W", "banana (WSW)", "banana(wsw)", "banana [w S w]"),
        *("banana - WSW", "banana – W – S – W", "banana-WSW", "banana: WSW", "banana = WSW"),
        *("banana,WSW", "banana;W;S;W", "banana\tWSW\t\t", '"banana","WSW"', "WSW banana"),
        *("WSW,banana", "banana weak-strong-weak", "banana 010", "banana\xa0WSW"),
        *("2. banana WSW", "2) banana WSW", "(b) banana WSW", "2\tbanana\tWSW", "2,banana,WSW"),
        *("- banana WSW", "•\tbanana (WSW)", "[ ] banana WSW", "banana (fruit) WSW x5"),
        *("banana {WSW}", "banana (noun, WSW)"),
    ],
)
def test_a_word_and_its_pattern_however_they_are_typed(listed, line):
    words = read_word_list(listed(f"1. tiger\n{line}\ngiraffe\n"))
    assert words == [Prompt("tiger"), Prompt("banana", "WSW"), Prompt("giraffe")]


@pytest.mark.parametrize(
    "content",
    [
        "banana\ntarget\nrecord WS\nice cream\n",
        "banana\r\n\r\ntarget\r\n\r\nrecord\tWS\r\n\r\nice cream".encode("utf-16"),
        "Week 1\nWord;Pattern\nbanana;\ntarget;\nrecord;WS\nice cream;\n".encode("utf-8-sig"),
        "Word,Beats,Notes\nbanana,,ripe\ntarget,,\nrecord,WS,\nice cream,,\n",
        "word,notes\n1. banana,\n2. target,\n3. record (WS),the verb\n4. ice cream,\n",
        "Week 01\n\nWords\nbanana\ntarget\nrecord, WS\nice cream\n",
        "Homework for Maya\n\nbanana\ntarget\n# not this one\nrecord WS\nice cream\n",
        "Child: Maya\nDate: 2/3/2026\n\nFood\n- banana\n- target\n- record WS\n- ice cream\n",
        "Week 1: banana, target, record (WS), ice cream\n",
    ],
)
def test_whole_lists(listed, content):
    words = [Prompt("banana"), Prompt("target"), Prompt("record", "WS"), Prompt("ice cream")]
    assert read_word_list(listed(content)) == words


@pytest.mark.parametrize(
    "text",
    [
        "tea set",
        "shopping list",
        "very strong",
        "vitamin C",
        "be-dar-fee",
        "baTIgu",
        "SAW",
        "control",
    ],
)
def test_words_that_look_like_something_else_stay_words(listed, text):
    assert read_word_list(listed(f"{text}\ntiger\ntiger\n")) == [
        Prompt(text),
        *[Prompt("tiger")] * 2,
    ]


def test_headings_give_their_set_and_pattern_and_are_named(listed, caplog):
    path = listed(
        "Treated SW words:\nrecord\nbaTIgu\nbanana WSW\n\nUntreated (weak strong):\nrecord"
    )
    assert read_word_list(path) == [
        Prompt("record", "SW", set="treated"),
        Prompt("baTIgu", set="treated"),
        Prompt("banana", "WSW", set="treated"),
        Prompt("record", "WS", set="untreated"),
    ]
    assert "not words: 'Treated SW words'" in caplog.text


def test_what_else_may_stand_beside_a_word(listed):
    path = listed("🐯 tiger SW\nbedarfee /bəˈdɑːfi/\nbatigu B AH0 T IY1 G UW0\nlion,SW,treated")
    assert read_word_list(path) == [
        Prompt("tiger", "SW", picture="🐯"),
        Prompt("bedarfee", phones="/bəˈdɑːfi/"),
        Prompt("batigu", phones="B AH0 T IY1 G UW0"),
        Prompt("lion", "SW", set="treated"),
    ]


def test_a_word_that_could_name_a_column_does_not_hide_those_above_it(listed):
    words = read_word_list(listed("tiger,SW\nstimulus,SWW\ntarget,SW\n"))
    assert [word.text for word in words] == ["tiger", "stimulus", "target"]


def test_a_workbook_with_no_header(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "words.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(0, 0, [1, "banana", "W-S-W"])
        sheet.write_row(1, 0, [2, "tiger"])
    assert read_word_list(tmp_path / "words.xlsx") == [Prompt("banana", "WSW"), Prompt("tiger")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("tiger\nbanana, fruit\n", "line 2: 'banana, fruit' is not a word and a pattern"),
        ("tiger\nbanana (WSX)\n", "line 2: .*made of S and W"),
        ("banana 10\n", "line 1: .*number in letters"),
        ("Week 1:\n\n", "holds no words"),
        ("{\\rtf1\\ansi banana}", "plain text"),
        pytest.param("tiger\n" * (MAX_WORDS + 1), "limit of 2,000", id="long"),
        ("baguti\ntiger\nfebadu\n", "baguti, febadu: no target.*give a pattern"),
        ("tiger WSWS\n", "tiger: the pattern has 4 syllables"),
    ],
)
def test_a_list_that_cannot_be_trusted_is_refused(listed, scorer, content, message):
    with pytest.raises(LexstressError, match=f"words.txt: .*{message}"):
        read_checked_list(listed(content), scorer)


@pytest.mark.parametrize(
    ("line", "text", "targets"),
    [
        ("ice cream", "ice-cream", ["Ss"]),
        ("hot dog", "hot-dog", ["Ss"]),
        ("ice cream (W S)", "ice-cream", ["WS"]),
        ("teddy bear", "teddy bear", ["SW", "S"]),
        ("teddy bear WS", "teddy bear", ["WS", "S"]),
        ("teddy bear WS S", "teddy bear", ["WS", "S"]),
        ("teddy bear S-W-W", "teddy-bear", ["SWW"]),
    ],
)
def test_a_phrase_is_one_word_if_its_stress_is_one_pattern(listed, scorer, line, text, targets):
    (prompt,) = read_checked_list(listed(line), scorer)
    found = scorer.targets(prompt.text, prompt.pattern)
    assert (prompt.text, [target.expected() for target in found]) == (text, targets)


@given(st.lists(st.text("SWsw ab1.,:-()[]/\t#🐯", max_size=14), max_size=4))
def test_any_lines_give_words_or_one_message(lines):
    try:
        entries, _ = read_typed_list(lines)
    except LexstressError as error:
        assert str(error).startswith("line ")
    else:
        assert all(Prompt(**entry).text.strip() for entry in entries)


@pytest.mark.parametrize(
    "word",
    ["choco-late", "came-ra", "vege-ta-ble", "rhy-thm", "cre-ate", "u-nique", "pine-ap-ple"],
)
def test_letters_are_shown_for_words_that_are_not_said_as_spelt(word):
    assert "-".join(split_letters(word.replace("-", ""), word.count("-") + 1)) == word
