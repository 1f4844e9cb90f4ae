"""What is redone and what is not, on a chain of three small steps."""

import json
import shutil

import pytest

from stress.errors import LexstressError
from stress.recipe.steps.context import Context


class Chain:
    """source.txt -> a (its first letter) -> b -> c."""

    def __init__(self, folder):
        self.source, self.exp = folder / "source.txt", folder / "exp"
        self.source.write_text("one")
        self.settings = {"b": {"times": 2}, "unused": 0}

    def run(self, stages="abc", force=False):
        """The stages that did their work."""
        return "".join(name for name in stages if self._build(name, force))

    def _build(self, name, force):
        stage = "abc".index(name)
        before = self.exp / "abc"[stage - 1]
        context = Context(self.settings, force=force, stage=stage)
        context.same_settings_upstream = True

        def make(folder):
            text = (before / "out").read_text() if stage else self.source.read_text()[0]
            (folder / "out").write_text(text * (self.settings["b"]["times"] if name == "b" else 1))

        rests_on = {"inputs": [before]} if stage else {"sources": [self.source]}
        return context.build(self.exp / name, make, uses=["b"] * (name == "b"), **rests_on)


@pytest.fixture
def chain(tmp_path):
    chain = Chain(tmp_path)
    assert chain.run() == "abc"
    return chain


def test_only_what_depends_on_a_change_is_redone(chain):
    chain.settings["unused"] = 1
    assert chain.run() == ""
    chain.settings["b"]["times"] = 3
    assert chain.run() == "bc"
    chain.source.write_text("two")
    assert chain.run() == "abc"
    assert (chain.exp / "c/out").read_text() == "ttt"


def test_a_stage_that_comes_out_the_same_leaves_the_later_ones_current(chain):
    chain.source.write_text("other")
    assert chain.run() == "a"
    assert chain.run("a", force=True) + chain.run("bc") == "a"


def test_a_stale_input_is_used_with_a_warning_that_names_the_first_stale_stage(chain, caplog):
    def warning():
        caplog.clear()
        chain.run("c")
        (message,) = caplog.messages
        return message

    chain.settings["b"]["times"] = 3
    assert "b is used as it is, though the setting b changed; --stage 1" in warning()
    chain.source.write_text("two")
    assert "source.txt changed; --stage 0" in warning()
    chain.settings["b"]["times"] = 2
    chain.run("a")
    assert "exp/a changed; --stage 1" in warning()


@pytest.mark.parametrize("stamp", ["kept", "removed", "damaged"])
def test_an_input_counts_by_its_content_whoever_made_it(chain, stamp):
    if stamp == "removed":
        (chain.exp / "b/.stamp.json").unlink()
    elif stamp == "damaged":
        (chain.exp / "b/.stamp.json").write_text("{")
    assert chain.run("c") == ""
    (chain.exp / "b/out").write_text("mine")
    assert chain.run("c") + chain.run("c") == "c"
    assert (chain.exp / "c/out").read_text() == "mine"


@pytest.mark.parametrize(
    "harm", [lambda b: (b / "out").write_text("xx"), lambda b: (b / "out").unlink(), shutil.rmtree]
)
def test_a_whole_run_mends_a_damaged_folder(chain, harm):
    harm(chain.exp / "b")
    assert chain.run() == "b"


def test_a_new_version_redoes_everything_and_reads_the_stamps_of_0_2_0(chain, monkeypatch, caplog):
    for path in chain.exp.glob("*/.stamp.json"):
        stamp = json.loads(path.read_text())
        del stamp["version"]
        path.write_text(json.dumps(stamp | {"format": 1}))
    monkeypatch.setattr("stress.recipe.steps.context.package_version", lambda: "0.2.0")
    assert chain.run() == ""
    monkeypatch.setattr("stress.recipe.steps.context.package_version", lambda: "9.0")
    assert chain.run("c") == "c"
    assert "the version of lexstress (it was 0.2.0) changed; --stage 0" in caplog.text
    assert chain.run() == "ab"


def test_what_a_killed_step_left_is_removed_though_its_folder_is_current(chain):
    (chain.exp / ".b.partial-0a1b2c3d").mkdir()
    # This one was killed between moving the old folder away and moving the new one in.
    (chain.exp / "c").rename(chain.exp / ".c.partial-old")
    assert chain.run() == ""
    assert not list(chain.exp.glob("*.partial*"))


def test_a_moved_experiment_is_current_but_for_its_scp_files(chain, tmp_path):
    def index(exp):
        line = f"key {exp}/d/feats.ark:4\n"
        return Context({}).build(exp / "d", lambda out: [(out / "feats.scp").write_text(line)][:0])

    index(chain.exp)
    chain.exp = chain.exp.rename(tmp_path / "moved")
    assert chain.run() == ""
    assert index(chain.exp)


def test_a_failure_leaves_the_old_folder_whole(chain):
    def fail(folder):
        (folder / "out").write_text("half")
        raise OSError

    with pytest.raises(OSError):
        Context({}, force=True).build(chain.exp / "b", fail)
    assert chain.run() == ""
    assert not list(chain.exp.glob("*.partial*"))


def test_a_folder_of_the_users_is_never_replaced(tmp_path):
    (tmp_path / "thesis").mkdir()
    (tmp_path / "thesis/draft.txt").write_text("mine")
    with pytest.raises(LexstressError, match="holds files that no step made"):
        Context({}, force=True).build(tmp_path / "thesis", lambda _: None)
    assert (tmp_path / "thesis/draft.txt").read_text() == "mine"


def test_two_steps_cannot_write_one_folder(tmp_path):
    def make(_):
        Context({}).build(tmp_path / "out", make)

    with pytest.raises(LexstressError, match="another run is writing"):
        make(None)
