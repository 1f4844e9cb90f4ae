"""The review server, asked directly."""

import json
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

import pytest

from tests.waiting import wait_until


class Server:
    def __init__(self, address):
        self._place = urlsplit(address).netloc

    def ask(self, method, path, body=None, headers=None, **query):
        connection = HTTPConnection(self._place)
        connection.request(method, f"/api/{path}?{urlencode(query)}", body, headers or {})
        with connection.getresponse() as response:
            return response.status, response.read()

    def state(self):
        return json.loads(self.ask("GET", "state")[1])

    def decide(self, headers=None, **change):
        return self.ask("POST", "decisions", json.dumps(change), headers)[0]

    def upload(self, name, content):
        return json.loads(self.ask("PUT", "files", content, name=name)[1])["name"]


@pytest.fixture
def server(to_review, review):
    return Server(review(to_review.folder)[1])


def test_what_the_server_refuses(server, to_review, lexstress):
    trial = server.state()["trials"][0]["id"]
    assert server.decide({"Origin": "http://example.invalid"}, trial=trial, discarded=True) == 403
    assert server.ask("GET", "state", headers={"Host": "example.invalid"})[0] == 403
    assert server.decide(trial="gone") == 404
    for change in ({"sounds": "yes"}, {"colour": 1}):
        assert server.decide(trial=trial, **change) == 400
    for change in ({"beats": "good"}, {"span": [2, 1]}, {"span": [-1, 1]}):
        assert server.decide(trial=trial, **change) == 422
    assert server.decide(trial="new", beside=trial, word={"text": "tiger"}, span=[0.1, 1.5]) == 422
    assert server.ask("GET", "sound", trial=trial, end="nan")[0] == 400
    assert not (to_review.folder / "review.json").exists()

    files = [("../a.wav", b"1"), ("b.wav", b"1"), ("b.wav", b"2"), ("b.wav", b"1")]
    assert [server.upload(*file) for file in files] == ["_._a.wav", "b.wav", "b-2.wav", "b.wav"]
    assert server.ask("POST", "visits", recording="../../visit.wav", words="b.wav")[0] == 404
    # A visit would replace the results of her own sheet.
    assert server.ask("POST", "visits", recording="b.wav", words="b.wav")[0] == 422
    assert "another lexstress review" in lexstress("review", to_review.folder, "--port", 0).err


def test_an_open_review_follows_a_second_run(server, score, tmp_path):
    assert server.decide(trial=server.state()["trials"][0]["id"], beats="equal") == 200
    with (tmp_path / "trials.csv").open("a") as sheet:
        sheet.write("visit.wav,giraffe,6,7.5,C2\n")
    wait_until(lambda: server.state()["up_to_date"])
    score(tmp_path / "trials.csv")
    wait_until(lambda: len(server.state()["trials"]) == 4)
    first, *_, new = server.state()["trials"]
    assert first["ears"]["0"]["beats"] == "equal"
    report = server.ask("GET", "report", trial=new["id"])[1].decode()
    assert "giraffe" in report
    assert "Zoë" not in report
