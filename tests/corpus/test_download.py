"""Downloads, from a server of the test's own on loopback."""

import io
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from stress.errors import LexstressError
from stress.recipe.data.download import fetch


def archive_of(name, content=b"words"):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        member = tarfile.TarInfo(name)
        member.size = len(content)
        tar.addfile(member, io.BytesIO(content))
    return packed.getvalue()


@pytest.fixture
def server(monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            served.requests.append(self.path)
            body = served.files.get(self.path)
            self.send_response(200 if body else 404)
            self.send_header("Content-Length", str(len(body or b"") + served.missing_bytes))
            self.end_headers()
            self.wfile.write(body or b"")

        def log_message(self, *_):
            pass

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as served:
        served.files, served.requests, served.missing_bytes = {}, [], 0
        served.url = f"http://127.0.0.1:{served.server_port}/part.tar.gz"
        threading.Thread(target=served.serve_forever, args=[0.01]).start()
        yield served
        served.shutdown()


def test_a_recipe_with_no_corpus_downloads_once(server, run_sh, put, tmp_path):
    wav, chapter = put("1.wav").read_bytes(), "LibriSpeech/train-clean-5/19/198/19-198"
    server.files = {
        "/part.tar.gz": archive_of(f"{chapter}-0000.flac", wav),
        "/part.tar.gz2": archive_of(f"{chapter}.trans.txt", b"19-198-0000 A YELLOW BANANA"),
    }
    urls = f"corpus.urls = ['{server.url}', '{server.url}2']"
    for _ in range(2):
        output = run_sh(
            *("librispeech", "--exp", tmp_path / "exp", "--stage", 0, "--stop-stage", 0),
            *("--set", urls, "--downloads", tmp_path / "downloads"),
        )
        assert "train: 1 speaker" in output
    assert server.requests == list(server.files)


def test_a_failed_download_says_what_to_do(server, tmp_path):
    with pytest.raises(LexstressError, match=r"cannot download it \(Not Found\).*--corpus DIR"):
        fetch(server.url, tmp_path, tmp_path / "out")


def test_a_broken_download_is_not_kept(server, tmp_path):
    server.files, server.missing_bytes = {"/part.tar.gz": archive_of("a.txt")}, 100
    with pytest.raises(LexstressError, match="cannot download it"):
        fetch(server.url, tmp_path, tmp_path / "out")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "body",
    [b"<html>", archive_of("a.txt")[:-8] + bytes(8), archive_of("../escaped.txt")],
    ids=["a page", "a wrong checksum", "a path outside"],
)
def test_a_bad_archive_is_named(server, tmp_path, body):
    server.files = {"/part.tar.gz": body}
    with pytest.raises(LexstressError, match=r"part.tar.gz: damaged"):
        fetch(server.url, tmp_path, tmp_path / "out")
    assert not (tmp_path / "escaped.txt").exists()
