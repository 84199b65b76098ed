"""`probing app`, up to the moment when Streamlit takes over. Nothing listens here."""

import os
import socket
from types import SimpleNamespace

import pytest

from probing.cli import app, network
from probing.hosting import permissions_at
from probing.keys import class_key
from probing.study.quota import quota_bytes
from tests.study.support import command

__all__ = ["command"]

HOSTS, NAME = "STREAMLIT_SERVER_ALLOWED_HOSTS", "STREAMLIT_BROWSER_SERVER_ADDRESS"


@pytest.fixture
def start(command, monkeypatch):
    """`start(*options)` gives the command's output and Streamlit's options."""
    options = []
    monkeypatch.setattr(os, "environ", os.environ.copy())
    monkeypatch.setattr(os, "execv", lambda python, words: options.extend(words[5:]))
    monkeypatch.setattr(app, "own_addresses", lambda: ["192.0.2.7", "198.51.100.1"])
    return lambda *words: (command("app", *words), options)


def test_alone_it_changes_nothing(start):
    assert start("--server.port", "8630")[1] == ["--server.port", "8630"]
    assert not permissions_at("127.0.0.1").shared
    assert HOSTS not in os.environ


@pytest.mark.parametrize(
    "words", [["--shared"], ["--server.address", "0.0.0.0"], ["--server.address="]]
)
def test_for_a_class_it_listens_everywhere_and_knows_its_own_names(start, words):
    output, options = start(*words)
    assert options == ["--server.address", "0.0.0.0"]
    assert os.environ[NAME] == "192.0.2.7"
    assert {"192.0.2.7", "198.51.100.1", socket.gethostname()} < set(os.environ[HOSTS].split())
    assert "198.51.100.1" in output.err


def test_behind_a_proxy_it_stays_on_loopback_and_answers_to_the_public_name(start):
    start("--shared", "--server.address=127.0.0.1", "--browser.serverAddress", "class.example")
    assert os.environ[HOSTS] == "class.example localhost 127.0.0.1"
    assert permissions_at("127.0.0.1").shared


def test_rights_and_offers_reach_the_server(start):
    start("--shared", "--allow", "studies,paths", "--allow", "uploads", "--offer", "ewt-gpt2")
    server = permissions_at("127.0.0.1")
    assert (server.allowed, server.offered) == ({"studies", "paths", "uploads"}, ("ewt-gpt2",))


def test_only_an_option_takes_the_key_away(start):
    assert "Add --shared" in start("--open-to-all")[0].refusal()
    del os.environ["PROBING_OPEN_TO_ALL"]
    start("--shared")
    assert class_key()
    start("--shared", "--open-to-all", "--quota", "0.5")
    assert (class_key(), quota_bytes()) == (None, 500_000_000)


@pytest.mark.parametrize(
    ("option", "way_out"),
    [("--allow", "downloads, paths"), ("--offer", "ewt-bert-base"), ("--quota", "gigabytes")],
)
def test_a_slip_is_refused_before_the_server_starts(start, option, way_out):
    output, options = start("--shared", option, "everything")
    assert (way_out in output.refusal(), options) == (True, [])


def test_the_link_prefers_a_real_network(monkeypatch):
    interfaces = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "en1": "169.254.3.3",
                  "eth0": "192.0.2.9", "wlan0": "192.0.2.7"}  # fmt: skip
    entries = {
        n: [SimpleNamespace(family=socket.AF_INET, address=a)] for n, a in interfaces.items()
    }
    states = {name: SimpleNamespace(isup=name != "eth0") for name in interfaces}
    monkeypatch.setattr("psutil.net_if_addrs", lambda: entries)
    monkeypatch.setattr("psutil.net_if_stats", lambda: states)
    assert network.own_addresses() == ["192.0.2.7", "172.17.0.1", "169.254.3.3"]
