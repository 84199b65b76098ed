"""Machines that the tests do not run on, by simulation: one with a GPU, a Mac, and Windows."""

import errno
import subprocess
from pathlib import Path

import pytest
import torch

from probing import storage
from probing.errors import ProbingError
from probing.server.jobs import start_job
from probing.server.uploads import Upload
from probing.training import hardware
from probing.training.hardware import choose_device, fitting_device
from probing.validation import read_json
from tests.study.support import ONE_PROBE, home
from tests.support import TINY_BERT, toy_conllu

__all__ = ["home"]  # A job that is left in the common folder shows on the browser tests' page.


@pytest.fixture
def machine(monkeypatch):
    def simulate(gpus=(), driver=True, mps=False):
        def ones(*shape, device):
            if gpus[int(device[-1])] == "broken":
                raise RuntimeError("CUDA error: no kernel image is available")
            return torch.full(shape, 1.0)

        monkeypatch.setattr(torch, "ones", ones)
        monkeypatch.setattr(torch.cuda, "device_count", lambda: len(gpus))
        monkeypatch.setattr(torch.cuda, "is_available", lambda: driver and bool(gpus))
        monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
        hardware._works.cache_clear()

    monkeypatch.delenv("PROBING_DEVICE", raising=False)
    yield simulate
    hardware._works.cache_clear()


@pytest.mark.parametrize(
    ("parts", "encodes_on"),
    [
        ({"gpus": ["good"]}, "cuda"),
        ({"gpus": ["good"], "driver": False}, "cpu"),
        ({"gpus": ["broken"]}, "cpu"),
        ({"gpus": ["broken", "good"]}, "cuda:1"),
        ({"mps": True}, "cpu"),
    ],
)
def test_auto_encodes_on_a_gpu_that_works_and_fits_on_the_cores(machine, parts, encodes_on):
    machine(**parts)
    assert (choose_device(), fitting_device()) == (encodes_on, "cpu")


def test_a_device_is_named_by_an_option_or_else_by_the_environment(machine, monkeypatch):
    machine(gpus=["broken"], mps=True)
    monkeypatch.setenv("PROBING_DEVICE", "mps")
    assert (choose_device(), fitting_device(), choose_device("cpu")) == ("mps", "mps", "cpu")
    monkeypatch.setenv("PROBING_DEVICE", "cuda")
    with pytest.raises(ProbingError, match=r"'cuda' \(from PROBING_DEVICE\).*auto, mps, cpu"):
        choose_device()


@pytest.fixture
def windows(monkeypatch):
    """`refuse(name, times)` makes that method of a path fail as it does on a file in use."""

    def refuse(name, times):
        real, left = getattr(Path, name), [times]

        def method(path, *arguments):
            left[0] -= 1
            if left[0] >= 0:
                raise PermissionError(errno.EACCES, "Access is denied")
            return real(path, *arguments)

        monkeypatch.setattr(Path, name, method)

    monkeypatch.setattr(storage, "ON_WINDOWS", True)
    return refuse


def test_on_windows_a_writer_and_a_reader_wait_for_each_other(windows, tmp_path):
    windows("replace", 3)
    windows("read_bytes", 3)
    storage.write_whole(tmp_path / "status.json", "[1]")
    assert read_json(tmp_path / "status.json", list[int]) == [1]


def test_on_windows_a_file_that_stays_open_keeps_its_content(windows, tmp_path, monkeypatch):
    monkeypatch.setattr(storage, "_PATIENCE_SECONDS", 0.1)
    (path := tmp_path / "results.csv").write_text("old")
    windows("replace", 10**9)
    with pytest.raises(ProbingError, match=r"Cannot write .*results\.csv"):
        storage.write_whole(path, "new")
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


def test_on_windows_a_job_leaves_the_servers_console(windows, monkeypatch):
    def launch(command, creationflags, **options):
        raise SystemExit(creationflags)

    monkeypatch.setattr(subprocess, "Popen", launch)
    with pytest.raises(SystemExit) as launched:
        start_job("mine", [Upload("toy.conllu", toy_conllu(30).encode())], TINY_BERT, ONE_PROBE)
    no_window, new_process_group = 1 << 27, 1 << 9
    assert launched.value.code == no_window | new_process_group
