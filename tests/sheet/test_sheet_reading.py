import csv
import datetime
import io
import tracemalloc
import unicodedata
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stress.errors import LexstressError
from stress.files import read_text
from stress.sheet import settle, table
from stress.sheet.sources import read_sheet
from stress.sheet.table import as_text, read_tables
from stress.sheet.values import age_years, seconds

CLEAN = (
    "speaker,age,audio,text,start,end\n"
    "José,5;11,a/café.wav,banana,0.5,1.25\n"
    'C2,6,b.wav,"yes, a giraffe",2.125,3\n'
)
SEMICOLONS = (
    "speaker;age;audio;text;start;end\n"
    'José;"5;11";a/café.wav;banana;0,5;1,25\n'
    "C2;6;b.wav;yes, a giraffe;2,125;3\n"
)
EXPECTED = [
    (1, "José", "5;11", "a/café.wav", "banana", 0.5, 1.25, ""),
    (2, "C2", "6", "b.wav", "yes, a giraffe", 2.125, 3.0, ""),
]


def summary(sheet):
    return [
        (t.row, t.speaker, t.cells["age"], t.audio, t.text, t.start, t.end, t.fault)
        for t in sheet.trials
    ]


SAVED = {
    "clean": CLEAN,
    "BOM": CLEAN.encode("utf-8-sig"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "Windows code page": CLEAN.encode("cp1252"),
    "Unicode text": SEMICOLONS.replace(";", "\t").replace("5\t11", "5;11").encode("utf-16"),
    "semicolons and decimal commas": SEMICOLONS,
    "separator line": "sep=;\n" + SEMICOLONS,
    "title rows": "Stress probe, term 1\n,,,,,\n\n" + CLEAN,
    "empty rows": CLEAN.replace("\nC2", "\n\n,,,,,\nC2") + ",,,,,\n\n",
    "untidy headers": CLEAN.replace("audio", "Audio ").replace("start", " START (s)"),
    "other headers": CLEAN.replace("speaker", "Child").replace("text", "Word"),
    "trailing empty columns": CLEAN.replace("\n", ",,\n"),
    "spaces after commas": CLEAN.replace(",b.wav,", ", b.wav, "),
    "repeated header": CLEAN.replace("C2", CLEAN.splitlines()[0] + "\nC2"),
    "a total": CLEAN + "Total,,,,,2\n",
    "no final newline": CLEAN.rstrip(),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_sheet_reads_the_same_however_it_was_saved(read, form):
    assert summary(read(SAVED[form])) == EXPECTED


def test_a_workbook_reads_like_its_csv(tmp_path, workbook):
    rows = [
        ["Probe"],
        [],
        [None, "speaker", "age", "audio", "text", "start", "end", "date"],
        [None, "José", "5;11", "a/café.wav", "banana", 0.5, 1.25, datetime.date(2026, 2, 1)],
        [None, "C2", 6, "b.wav", "yes, a giraffe", 2.125, datetime.time(0, 0, 3), "1 Mar 2026"],
    ]
    workbook(tmp_path / "t.xlsx", Notes=[["Read me"]], Blank=[], Trials=rows)
    sheet = read_sheet(tmp_path / "t.xlsx")
    assert summary(sheet) == EXPECTED
    assert [trial.date for trial in sheet.trials] == ["2026-02-01", "2026-03-01"]


def test_merged_cells_and_errors_in_a_workbook(tmp_path, workbook):
    rows = [["id", "audio", "text", "start"], [7, "a.wav", "one", 0], [None, "b.wav", 63, "#REF!"]]
    book = workbook(tmp_path / "t.xlsx", Trials=rows)
    book["Trials"].merge_cells("A2:A3")
    book.save(tmp_path / "t.xlsx")
    first, second = read_sheet(tmp_path / "t.xlsx").trials
    assert (first.speaker, second.speaker, second.text) == ("7", "7", "63")
    assert "#REF!" in second.fault


def test_every_visible_worksheet_is_read_and_kept_apart(tmp_path, workbook):
    tabs = {name: [["audio", "text"], [f"{name}.wav", "tiger"]] for name in ("C1", "C2", "Old")}
    book = workbook(tmp_path / "t.xlsx", **tabs)
    book["Old"].sheet_state = "hidden"
    book.save(tmp_path / "t.xlsx")
    sheet = read_sheet(tmp_path / "t.xlsx")
    assert [(t.row, t.speaker, t.audio) for t in sheet.trials] == [
        (1, "C1", "C1.wav"),
        (2, "C2", "C2.wav"),
    ]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("t.csv", "", "no column named audio or text"),
        ("t.csv", "audio,said\na.wav,tiger\n", "no column named text"),
        ("t.csv", "audio,text\n", "holds no trials"),
        ("t.csv", "audio,text,Text\na.wav,one,two\n", "two columns are named text"),
        ("t.csv", "audio,text,start (samples)\na.wav,one,500\n", "in seconds"),
        ("t.csv", b"PK\x03\x04\0\0\0\xff", "not a text file"),
        ("t.xlsx", "audio,text\n", "not a workbook"),
    ],
)
def test_an_unusable_sheet_is_refused_by_name_and_cause(read, name, content, cause):
    with pytest.raises(LexstressError, match=f"{name}: .*{cause}"):
        read(content, name)


def test_limits_are_refused(read, monkeypatch):
    monkeypatch.setattr(settle, "MAX_TRIALS", 1)
    with pytest.raises(LexstressError, match="limit of 1 trials"):
        read(CLEAN)
    monkeypatch.setattr(table, "MAX_BYTES", 10)
    with pytest.raises(LexstressError, match="larger than the limit"):
        read(CLEAN)


def test_a_bad_row_is_a_fault_of_that_row_alone(read):
    sheet = read(
        "audio,text,start\n"
        "a.wav,tiger,soon\n"
        ",tiger,\n"
        "a.wav,,\n"
        "a.wav,yes, please,1\n"
        'a.wav,"tiger,1\n'
        "b.wav,giraffe,1\n"
    )
    causes = ["'soon' is not a time", "no audio", "no text", "more cells"]
    assert all(cause in t.fault for cause, t in zip(causes, sheet.trials, strict=False))
    assert [(t.row, t.text, t.fault) for t in sheet.trials[5:]] == [(6, "giraffe", "")]


def test_headers_that_could_mean_two_things(read):
    (trial,) = read("id,child,file,word,target\n17,C1,a.wav,record,WS\n").trials
    assert (trial.speaker, trial.text, trial.pattern) == ("C1", "record", "WS")
    assert trial.cells["id"] == "17"


def test_paths_from_windows_and_from_a_mac_are_found(read, tmp_path):
    (tmp_path / "a").mkdir()
    file = tmp_path / "a" / unicodedata.normalize("NFD", "café.wav")
    file.touch()
    found = read(f"audio,text\na\\café.wav,one\n{file},one\na/café,one\n").trials
    assert all(trial.path.samefile(file) for trial in found)
    assert found[0].audio == "a\\café.wav"


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        *[
            ("1.5", 1.5),
            ("1,5", 1.5),
            ("1,250", 1.25),
            (".5 s", 0.5),
            ("5E-02", 0.05),
            ("１.５", 1.5),
        ],
        *[
            ("1:02.5", 62.5),
            ("1:00:02", 3602),
            ("1,234.5", 1234.5),
            ("1.234,5", 1234.5),
            ("", None),
            ("n/a", None),
            ("1500 ms", 1.5),
            ("1m 2.5s", 62.5),
            ("-0.001", 0),
        ],
    ],
)
def test_seconds(cell, value):
    assert seconds(cell) == value


@pytest.mark.parametrize("cell", ["-1", "inf", "1.2.3", "500 kg"])
def test_what_is_not_seconds(cell):
    with pytest.raises(LexstressError, match="not a time"):
        seconds(cell)


def test_a_comma_among_decimal_points_is_not_guessed(read):
    _, second = read('audio,text,start\na.wav,one,2.5\na.wav,one,"1,234"\n').trials
    assert "thousands or decimals" in second.fault


def test_ages():
    typed = ["5;11", "5y 6m", "05:03:00", "5,5", "7 years", "71 months", "5;13", "five"]
    assert list(map(age_years, typed)) == [5.92, 5.5, 5.25, 5.5, 7, 5.92, None, None]


cells = st.text('ab =+-@,;\t"\n1é’', max_size=8).map(str.strip)


@given(st.lists(st.tuples(cells, cells), max_size=4), st.sampled_from(",;\t"))
def test_text_survives_being_written_and_read(tmp_path_factory, rows, delimiter):
    text = io.StringIO()
    written = [[as_text(cell) for cell in row] for row in rows]
    csv.writer(text, delimiter=delimiter).writerows([("audio", "text"), *written])
    path = tmp_path_factory.getbasetemp() / "round-trip.csv"
    path.write_bytes(text.getvalue().encode("utf-8-sig"))
    (found,) = read_tables(path, lambda row: row == ["audio", "text"])
    assert found.rows == [list(row) for row in rows if any(row)]
    assert not any(cell[:1] in "=@" and cell[1:2] == "a" for row in written for cell in row)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@given(st.text("aé’ë£–ü,\n", min_size=1), st.text("✓✗ˈə🙂"))
def test_text_is_decoded_as_it_was_saved(tmp_path_factory, encoding, western, symbols):
    # A letter first, as Windows-1252 text that happens to be valid UTF-8 is read as UTF-8.
    text = "é," + western + symbols * (encoding != "cp1252")
    path = tmp_path_factory.getbasetemp() / "text.txt"
    path.write_bytes(text.encode(encoding))
    assert read_text(path) == text


def test_a_huge_sheet_is_refused_before_its_rows_are_filled_out(read):
    header = ",".join(["audio", "text", *(f"c{n}" for n in range(498))])
    tracemalloc.start()
    with pytest.raises(LexstressError, match="limit of 5,000,000 cells"):
        read(header + "\na.wav,x" * 200_000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 60e6


def test_merged_cells_in_an_open_document_workbook(tmp_path):
    def cell(text, rows=1):
        kind = f'office:value-type="string" table:number-rows-spanned="{rows}"'
        return f"<table:table-cell {kind}><text:p>{text}</text:p></table:table-cell>"

    covered = '<table:covered-table-cell table:number-columns-repeated="2"/>'
    rows = [
        "".join(map(cell, ("child", "pattern", "audio", "word"))),
        cell("C1", 2) + cell("WS", 2) + cell("a.wav") + cell("record"),
        covered + cell("b.wav") + cell("permit"),
        cell("C2") + "<table:table-cell/>" + cell("c.wav") + cell("tiger"),
    ]
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    body = '<table:table-row table:number-rows-repeated="2"><table:table-cell/></table:table-row>'
    body += "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    with zipfile.ZipFile(tmp_path / "t.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Trials">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    found = [(trial.speaker, trial.pattern) for trial in read_sheet(tmp_path / "t.ods").trials]
    assert found == [("C1", "WS"), ("C1", "WS"), ("C2", None)]


@pytest.mark.parametrize("cell", ["'my tiger.wav'", '"""my tiger.wav"""'])
def test_a_path_that_was_copied_in_quotes(read, tmp_path, cell):
    (tmp_path / "my tiger.wav").touch()
    assert read(f"audio,text\n{cell},tiger\n").trials[0].path == tmp_path / "my tiger.wav"
