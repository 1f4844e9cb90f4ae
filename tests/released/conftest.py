import shutil
from pathlib import Path

import pytest


@pytest.fixture
def written_by_0_3_0(tmp_path):
    """What version 0.3.0 really left, from synthetic speech. The archive is never made again.

    In clinic/, audio/visit.flac says tiger, banana and paper. It was searched for the words of
    list.txt into results/, which found tiger. The review judged that `equal`, with wrong sounds,
    and added paper. tiger.json is what `--json` printed, and practice/ holds one attempt.

    exp/ holds the folders data, ali and models/raw4 of a recipe on 20 utterances.
    """
    shutil.unpack_archive(Path(__file__).with_name("written_by_0.3.0.zip"), tmp_path)
    return tmp_path
