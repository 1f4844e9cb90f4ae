"""What a step is given: settings, jobs, and a way to build a folder whole or not at all."""

import argparse
import functools
import glob
import json
import logging
import os
import secrets
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from stress.checksums import json_checksum
from stress.errors import LexstressError
from stress.jobs import Jobs, usable_cores
from stress.recipe.steps.locks import locked
from stress.recipe.steps.stamps import (
    STAMP,
    Stamp,
    change_mark,
    file_checksums,
    package_version,
    stamps_behind,
)
from stress.settings import Settings, load_settings, lookup

log = logging.getLogger(__name__)


def add_context_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options that every step takes."""
    add = parser.add_argument_group("options of every step").add_argument
    add("--conf", type=Path, default=Path("conf"), metavar="DIR", help="the default settings")
    many: dict[str, Any] = {"action": "append", "dest": "overrides", "default": []}
    add("--config", type=Path, metavar="FILE", help="overrides, such as a recipe.toml", **many)
    add("--set", metavar="KEY=VALUE", help="one override, in TOML: --set seed=2", **many)
    add("--nj", type=int, default=usable_cores(), help="parallel jobs (all cores)")
    add("--cmd", choices=["local", "slurm"], default="local", help="where the jobs run (local)")
    add("--force", action="store_true", help="redo the work even if it is current")


@dataclass
class Context:
    """One run of a step. `force` redoes current folders, and `stage` goes into their stamps."""

    settings: Settings
    jobs: Jobs = field(default_factory=Jobs)
    force: bool = False
    stage: int | None = None
    # The folder of the recipe.toml that the settings came from, which may hold methods of its own.
    recipe: Path | None = None
    # A step run alone with no overrides expects nothing of the settings that made its inputs.
    same_settings_upstream: bool = False
    # A run from stage 0 has just brought every input up to date, so no step need walk the corpus.
    inputs_are_current: bool = False
    _digests: dict[Path, str] = field(default_factory=dict)
    _looked_at: set[Path] = field(default_factory=set)

    @classmethod
    def from_arguments(cls, args: argparse.Namespace, log_dir: Path) -> "Context":
        """Build one from the options of `add_context_arguments`."""
        settings = load_settings(args.conf, args.overrides)
        cluster = None
        if args.cmd == "slurm":
            from stress.recipe.steps.slurm import run_on_slurm

            cluster = functools.partial(run_on_slurm, settings["slurm"])
        files = (source for source in args.overrides if isinstance(source, Path))
        recipe = next((f.absolute().parent for f in files if f.name == "recipe.toml"), None)
        jobs = Jobs(args.nj, log_dir, cluster)
        upstream = bool(args.overrides)
        return cls(settings, jobs, args.force, recipe=recipe, same_settings_upstream=upstream)

    @property
    def seed(self) -> int:
        """The setting `seed`. A folder that rests on it lists "seed" in `uses`."""
        return int(self.settings["seed"])

    def build(
        self,
        out: Path,
        make: Callable[[Path], Iterable[Path] | None],
        *,
        inputs: Iterable[Path] = (),
        uses: Iterable[str] = (),
        sources: Iterable[Path] = (),
        extra: object = None,
    ) -> bool:
        """Have `make` fill a temporary folder that then becomes `out`, unless `out` is current.

        `out` rests on the package's version, `inputs` (folders, whoever made them), `uses` (dotted
        keys of the settings), `sources` (the user's files and folders, and any more that `make`
        returns) and `extra` (any JSON). Returns whether the work was done.
        """
        home, version = out.resolve(), package_version()
        digests = {os.path.relpath(f.resolve(), home): self.digest(f) for f in inputs}
        used, extra = json.loads(json.dumps([{k: lookup(self.settings, k) for k in uses}, extra]))
        home.parent.mkdir(parents=True, exist_ok=True)
        with locked(out, home.with_name(f".{home.name}.lock")):
            _tidy_up(home)
            old = Stamp.read(home)
            known = {str(path.absolute()): change_mark(path) for path in sources}
            if (
                old
                and not self.force
                and (old.version, old.settings, old.extra) == (version, used, extra)
                and old.inputs == digests
                and known.items() <= old.sources.items()
                and not old.changed_source(skip=known)
                and not old.difference(home, file_checksums(home, old.files))
            ):
                log.info("%s is up to date", out)
                return False
            if home.exists() and any(home.iterdir()) and not (home / STAMP).exists():
                raise LexstressError(f"{out}: holds files that no step made; move them away first")
            with _replacing_folder(home) as partial:
                known |= {str(path.absolute()): change_mark(path) for path in make(partial) or ()}
                mention = os.fsencode(out.absolute()) + b"/"
                fixed = any(mention in scp.read_bytes() for scp in partial.rglob("*.scp"))
                place = str(home) if fixed else None
                names = (str(path.relative_to(partial)) for path in sorted(partial.rglob("*")))
                files = file_checksums(partial, names)
                stamp = Stamp(self.stage, used, extra, digests, known, files, place, version)
                stamp.write(partial)
        self._digests[home] = stamp.digest
        return True

    def digest(self, folder: Path) -> str:
        """Return one checksum of an input as it is now, and warn if its stamp says that it is old.

        It covers the files that a step wrote there or, with no stamp, those at the folder's top.
        """
        home = folder.resolve()
        if home not in self._digests:
            if not home.is_dir():
                raise LexstressError(f"{folder}: no such folder; {advice(None)}")
            if not self.inputs_are_current:
                self._warn_if_stale(home)
            stamp = Stamp.read(home)
            names = stamp.files if stamp else (path.name for path in home.glob("[!.]*"))
            files = file_checksums(home, names)
            if stamp and (difference := stamp.difference(home, files)):
                log.warning("warning: %s: %s; it is used as it is", folder, difference)
            self._digests[home] = json_checksum(files)
        return self._digests[home]

    def _warn_if_stale(self, folder: Path) -> None:
        """Name the earliest folder behind this one that a whole run would make again."""
        for earlier, stamp in list(stamps_behind([folder], self._looked_at)):
            if changed := self._what_changed(earlier, stamp):
                remedy = "its step" if stamp.stage is None else f"--stage {stamp.stage}"
                message = "warning: %s is used as it is, though %s changed; %s makes it again"
                log.warning(message, earlier, changed, remedy)
                return

    def _what_changed(self, folder: Path, stamp: Stamp) -> str | None:
        for name, digest in stamp.inputs.items():
            earlier = Stamp.read(folder / name)
            if earlier and earlier.digest != digest:
                return str((folder / name).resolve())
        for key, value in stamp.settings.items() if self.same_settings_upstream else ():
            try:
                same = lookup(self.settings, key) == value
            except KeyError:
                same = False
            if not same:
                return f"the setting {key}"
        if stamp.version != package_version():
            return f"the version of lexstress (it was {stamp.version})"
        return stamp.changed_source()


def advice(stage: int | None) -> str:
    """Return what to do about an input that is missing, given the stage that makes it."""
    return "run the step that makes it first" if stage is None else f"run --stage {stage} first"


def require_file(path: Path, stage: int | None) -> None:
    """Fail, naming the stage that makes it, unless a file of an input folder is there."""
    if not path.is_file():
        lack = f"it has no {path.name}" if path.parent.is_dir() else "no such folder"
        raise LexstressError(f"{path.parent}: {lack}; {advice(stage)}")


@contextmanager
def _replacing_folder(out: Path) -> Iterator[Path]:
    """Yield an empty folder that replaces `out` if the block succeeds."""
    # A new name each time: a Slurm job that outlived a killed run must not write into this one.
    partial = _partial(out, secrets.token_hex(4))
    partial.mkdir()
    try:
        yield partial
        if out.exists():
            out.rename(_partial(out, "old"))
        partial.rename(out)
    finally:
        _tidy_up(out)


def _tidy_up(out: Path) -> None:
    """Remove what a step left beside `out`. If it stopped between its two renames, undo one."""
    if _partial(out, "old").exists() and not out.exists():
        _partial(out, "old").rename(out)
    for leftover in out.parent.glob(glob.escape(_partial(out, "").name) + "*"):
        shutil.rmtree(leftover, ignore_errors=True)


def _partial(out: Path, tag: str) -> Path:
    return out.with_name(f".{out.name}.partial-{tag}")
