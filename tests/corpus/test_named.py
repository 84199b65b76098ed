"""Named corpora, downloaded from a server on this machine."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from probing.corpus.named import NAMED_CORPORA, NamedCorpus, RemoteFile, fetch_corpus, folder_of
from probing.errors import ProbingError
from probing.study.source import load_corpus
from tests.support import toy_conllu

CONTENT = toy_conllu(400).encode()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        fault = self.server.fault
        if fault == "missing":
            self.send_error(404)
        elif fault != "silent":
            self.send_response(200)
            self.send_header("Content-Length", str(len(CONTENT)))
            self.end_headers()
            self.wfile.write(
                {"cut": CONTENT[:70_000], "changed": CONTENT[::-1]}.get(fault, CONTENT)
            )

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    """It serves the corpus `toy`, with the fault that a test gives it."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.fault, server.requests = None, 0
        server.file = tmp_path / "toy" / "toy.conllu"
        remote = RemoteFile("all", "toy.conllu", hashlib.sha256(CONTENT).hexdigest())
        corpus = NamedCorpus(f"http://127.0.0.1:{server.server_port}", (remote,))
        monkeypatch.setitem(NAMED_CORPORA, "toy", corpus)
        monkeypatch.setenv("PROBING_DATA", str(tmp_path))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_a_corpus_is_downloaded_once_with_progress(server):
    reports = []
    corpus = load_corpus("toy", progress=lambda *report: reports.append(report))
    assert len(corpus.graphs) == 400
    assert server.file.read_bytes() == CONTENT
    assert 0 < reports[0][1] < len(CONTENT)
    assert reports[-1] == ("toy.conllu", len(CONTENT), len(CONTENT))
    assert fetch_corpus("toy") == {"all": server.file}
    assert server.requests == 1


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("changed", "its checksum is wrong"),
        ("cut", "the connection failed"),
        ("silent", "the connection failed"),
        ("missing", "the server answered 404"),
    ],
)
def test_a_broken_download_leaves_nothing_and_says_where_to_put_the_file(
    server, tmp_path, fault, cause
):
    server.fault = fault
    with pytest.raises(ProbingError) as raised:
        fetch_corpus("toy")
    assert f"{server.server_port}/toy.conllu ({cause})" in str(raised.value)
    assert f"save it as {server.file}" in str(raised.value)
    assert not list(tmp_path.iterdir())

    server.file.parent.mkdir()
    server.file.write_bytes(CONTENT)
    assert fetch_corpus("toy") == {"all": server.file}


def test_a_changed_file_is_refused_and_kept(server):
    server.file.parent.mkdir()
    server.file.write_text("my own edits")
    with pytest.raises(ProbingError, match="checksum differs"):
        fetch_corpus("toy")
    assert (server.file.read_text(), server.requests) == ("my own edits", 0)


@pytest.mark.parametrize("name", NAMED_CORPORA)
def test_the_pinned_checksums_are_those_of_the_releases(corpora, name):
    for remote in NAMED_CORPORA[name].files:
        content = (folder_of(name) / remote.name).read_bytes()
        assert hashlib.sha256(content).hexdigest() == remote.sha256
