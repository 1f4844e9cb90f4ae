import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from filelock import FileLock
from hypothesis import settings as hypothesis_settings

from stress.process import one_thread_each

one_thread_each()
hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent
# The recipes under test use the environment that runs the tests.
os.environ.setdefault("LEXSTRESS_ENV", sys.prefix)


def pytest_addoption(parser):
    parser.addoption(
        "--require-real-speech", action="store_true", help="fail a real-speech test that is skipped"
    )


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    required = item.config.getoption("--require-real-speech") and (
        item.get_closest_marker("real_speech") or "corpora" in getattr(item, "fixturenames", ())
    )
    if required and report.skipped and not hasattr(report, "wasxfail"):
        report.outcome, report.longrepr = "failed", f"it could not run: {call.excinfo.value}"
    return report


@pytest.fixture(scope="session")
def root():
    """The checkout."""
    return ROOT


@pytest.fixture
def default_settings():
    from stress.settings import load_settings

    return load_settings(ROOT / "conf")


@pytest.fixture(scope="module")
def scorer():
    """The shipped model."""
    from stress import Scorer

    return Scorer()


@pytest.fixture(scope="session")
def corpora():
    """The folder that holds LibriSpeech/, speechocean762/, TIMIT/ and keywords/."""
    if not os.environ.get("LEXSTRESS_CORPORA"):
        pytest.skip("set LEXSTRESS_CORPORA to run the tests on real speech")
    return Path(os.environ["LEXSTRESS_CORPORA"])


@pytest.fixture(scope="session")
def run_sh():
    """Calls ./run.sh. With `fails`, it must fail with one line, which is returned."""

    def call(*arguments, fails=False, prefix=(), **options):
        command = [*prefix, ROOT / "run.sh", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=600, **options)
        assert bool(done.returncode) == fails, done.stdout + done.stderr
        if fails:
            assert len(done.stderr.splitlines()) == 1, done.stderr
        return done.stderr if fails else done.stdout

    return call


@pytest.fixture(scope="session")
def demo(run_sh, tmp_path_factory):
    """The demo recipe, run once: `.exp` is its folder (read only), and `.output` its text."""
    shared = tmp_path_factory.getbasetemp()
    if os.environ.get("PYTEST_XDIST_WORKER"):
        shared = shared.parent  # all the workers of a parallel run use the first one's
    exp, output = shared / "demo", shared / "demo.txt"
    with FileLock(shared / "demo.lock"):
        if not output.exists():
            output.write_text(run_sh("--exp", exp))
    return SimpleNamespace(exp=exp, output=output.read_text())
