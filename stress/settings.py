"""Settings: the defaults in a folder of TOML files, with a recipe's overrides on top."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from stress.errors import LexstressError
from stress.files import read_text

Settings = dict[str, Any]
_KINDS = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text in quotes",
    list: "a list in brackets",
    dict: "a table",
}


def load_settings(conf: Path, overrides: Iterable[Path | str] = ()) -> Settings:
    """Read `conf/*.toml`, then apply each override: a TOML file, or a line `a.b = 1`."""
    files = sorted(conf.glob("*.toml"))
    if not files:
        raise LexstressError(f"{conf}: no settings here; give the conf folder with --conf")
    settings: Settings = {}
    for file in files:
        _declare(settings, _parse(read_text(file), file), f"{file}: ")
    changes: Settings = {}
    for source in overrides:
        change = _parse(read_text(source) if isinstance(source, Path) else source, source)
        overridden(settings, change, str(source))  # checked alone, so that an error names its file
        changes = _merged(changes, change)
    return dict(overridden(settings, changes, "the overrides"))


def lookup(settings: Settings, key: str) -> Any:
    """Return the value or table at a dotted key such as `split.test_speakers`."""
    for part in key.split("."):
        settings = settings[part]
    return settings


def assign(settings: Settings, key: str, value: Any) -> None:
    """Set the value or table at a dotted key."""
    *tables, last = key.split(".")
    for part in tables:
        settings = settings.setdefault(part, {})
    settings[last] = value


def _parse(text: str, source: Path | str) -> Settings:
    import tomllib  # Scoring one word imports this module, and reads no settings.

    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise LexstressError(f"{source}: not valid TOML: {error}") from error


def _merged(old: Any, new: Any) -> Any:
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    return old | {key: _merged(old.get(key), value) for key, value in new.items()}


def _item(defaults: list[Any], item: Any, source: str, key: str) -> Any:
    """Tables in a list may differ in their keys, so only the known keys' types are checked."""
    if not (isinstance(defaults[0], dict) and isinstance(item, dict)):
        return overridden(defaults[0], item, source, f"each item of {key}")
    known = {name: value for table in defaults for name, value in table.items()}
    return {n: overridden(known.get(n, v), v, source, f"{key}.{n}") for n, v in item.items()}


def _declare(settings: Settings, defaults: Settings, where: str) -> None:
    for key, value in defaults.items():
        if key not in settings:
            settings[key] = value
        elif isinstance(value, dict) and isinstance(settings[key], dict):
            _declare(settings[key], value, f"{where}{key}.")
        else:
            raise LexstressError(f"{where}{key} is already set by another file in that folder")


def overridden(default: Any, value: Any, source: str, key: str = "") -> Any:
    """Return `default` with `value` on top, which must have its types and only its keys."""
    if type(default) is float and type(value) is int:
        return float(value)
    if type(value) is not type(default):
        raise LexstressError(f"{source}: {key} must be {_KINDS[type(default)]}, not {value!r}")
    # An empty default list or table takes anything.
    if isinstance(default, list) and default:
        return [_item(default, item, source, key) for item in value]
    if not (isinstance(default, dict) and default):
        return value
    merged = dict(default)
    for name, item in value.items():
        inner = f"{key}.{name}".lstrip(".")
        if name not in default:
            from difflib import get_close_matches

            near = get_close_matches(name.lower(), default, 1)
            hint = f"did you mean {near[0]}?" if near else f"known: {', '.join(default)}"
            raise LexstressError(f"{source}: {inner} is not a setting; {hint}")
        merged[name] = overridden(_with_inherited(default, name), item, source, inner)
        if isinstance(item, dict):
            # What was inherited and not overridden goes on following the table that it came from.
            merged[name] = {k: v for k, v in merged[name].items() if k in default[name] | item}
    return merged


def _with_inherited(tables: Settings, name: str) -> Any:
    """Return a setting. A table with `like = "other"` also gets the settings of that neighbour."""
    value = tables[name]
    if isinstance(value, dict) and value.get("like") in tables:
        return _with_inherited(tables, value["like"]) | value
    return value
