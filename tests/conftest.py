import os
from pathlib import Path

import pytest
from hypothesis import settings as hypothesis_settings

from stress.threads import one_thread_each

one_thread_each()
hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent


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
