"""What the headers of a sheet mean."""

import re
from pathlib import Path

from stress.errors import LexstressError
from stress.sheet.table import Row, Table

# For each field, its headers in order of preference: `id` is the speaker only if nothing else is.
_HEADERS = {
    "audio": "audio,audiofile,audiopath,file,filename,filepath,path,recording,soundfile,wav",
    "text": "text,word,targetword,target,stimulus,prompt,transcript,words",
    "pattern": "pattern,stresspattern,targetpattern,targetstress,stress",
    "phones": "phones,arpabet",
    "start": "start,starttime,onset",
    "end": "end,endtime,stop,offset",
    "speaker": "speaker,speakerid,child,childid,participant,participantid,client,clientid,id",
    "age": "age",
    "date": "date,sessiondate,visitdate",
    "phase": "phase",
    "set": "set,wordset",
    "textgrid": "textgrid",
    "tier": "tier",
    "picture": "picture,emoji",
}
_FIELD_OF = {header: field for field, headers in _HEADERS.items() for header in headers.split(",")}
_UNIT = re.compile(r"\(.*\)|\[.*\]|[ _](s|secs?|seconds|ms)$")
PATTERN = re.compile(r"[SW]{2,}( +[SW]+)*|[SW]( +[SW]+)+", re.IGNORECASE)


def field_of(header: str) -> str | None:
    return _FIELD_OF.get(_key(header))


def has_field(header: Row, field: str) -> bool:
    return field in map(field_of, header)


def records(path: Path, table: Table) -> list[dict[str, str]]:
    """Each row by column: a known one under its field's name, any other under its own header."""
    names = _names(path, table)
    return [{name: row[i] for i, name in names.items()} for row in table.rows]


def in_milliseconds(header: Row, field: str) -> bool:
    pattern = re.compile(r"\b(ms|msec|milliseconds)\b|_ms$", re.IGNORECASE)
    return any(field_of(name) == field and pattern.search(name) for name in header)


def _key(header: str) -> str:
    return re.sub(r"[\W_]", "", _UNIT.sub("", header.casefold()))


def _names(path: Path, table: Table) -> dict[int, str]:
    keys = [_key(header) for header in table.header]
    columns = [[row[i] for row in table.rows if row[i]] for i in range(len(keys))]
    names: dict[int, str] = {}
    for field, headers in _HEADERS.items():
        for header in headers.split(","):
            found = [i for i, key in enumerate(keys) if key == header]
            filled = [i for i in found if columns[i]]
            if any(columns[i] != columns[filled[0]] for i in filled):
                raise LexstressError(f"{path}: two columns are named {header}; rename one")
            if found:
                names[(filled or found)[0]] = field
                break
    # Beside a `word` column, `target` holds the pattern.
    if "pattern" not in names.values() and "target" in keys:
        i = keys.index("target")
        if i not in names and columns[i] and all(map(PATTERN.fullmatch, columns[i])):
            names[i] = "pattern"
    for i, header in enumerate(table.header):
        if i not in names and (header or columns[i]):
            name = " ".join(header.split()) or f"column {i + 1}"
            taken = name in _HEADERS or name in names.values()
            names[i] = f"{name} (column {i + 1})" if taken else name
    return dict(sorted(names.items()))
