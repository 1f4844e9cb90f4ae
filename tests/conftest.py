import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings as hypothesis_settings

from stress.process import one_thread_each

one_thread_each()
hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent
# The recipes under test use the environment that runs the tests.
os.environ.setdefault("LEXSTRESS_ENV", sys.prefix)


@pytest.fixture(scope="session")
def root():
    """The checkout."""
    return ROOT


@pytest.fixture
def default_settings():
    from stress.settings import load_settings

    return load_settings(ROOT / "conf")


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
    exp = tmp_path_factory.mktemp("demo")
    return SimpleNamespace(exp=exp, output=run_sh("--exp", exp))
