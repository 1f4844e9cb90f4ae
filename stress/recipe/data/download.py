"""Fetching and unpacking a corpus's archives."""

import gzip
import http.client
import logging
import shutil
import tarfile
import urllib.error
import urllib.request
import zlib
from pathlib import Path, PurePosixPath

from tqdm import tqdm

from stress.errors import LexstressError
from stress.files import replacing

log = logging.getLogger(__name__)
_TIMEOUT_SECONDS = 30
_NETWORK_FAILURES = (
    urllib.error.URLError,
    http.client.HTTPException,
    ConnectionError,
    TimeoutError,
)


def fetch(url: str, downloads: Path, folder: Path) -> None:
    """Download a .tar.gz and unpack it into `folder`. `downloads` keeps it for the next time."""
    archive = downloads / PurePosixPath(url).name
    if not archive.exists():
        downloads.mkdir(parents=True, exist_ok=True)
        log.info("downloading %s", url)
        try:
            _download(url, archive)
        except _NETWORK_FAILURES as error:
            raise LexstressError(
                f"{url}: cannot download it ({getattr(error, 'reason', error)}); "
                f"save it as {archive}, or give an unpacked copy with --corpus DIR"
            ) from error
    try:
        with gzip.open(archive) as stream, tarfile.open(fileobj=stream, mode="r|") as tar:
            tar.extractall(folder, filter="data")
            while stream.read(1 << 20):
                pass  # gzip's checksum is at the very end
    except (tarfile.TarError, gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise LexstressError(f"{archive}: damaged ({error}); delete it and run again") from error


def _download(url: str, archive: Path) -> None:
    with urllib.request.urlopen(url, timeout=_TIMEOUT_SECONDS) as reply, replacing(archive) as part:
        size = int(reply.headers.get("Content-Length", 0))
        bar = tqdm.wrapattr(reply, "read", size or None, desc=archive.name, disable=None)
        with bar as source, part.open("wb") as file:
            shutil.copyfileobj(source, file)
        if part.stat().st_size < size:
            raise ConnectionError("the connection closed early")
