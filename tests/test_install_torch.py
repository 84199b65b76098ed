"""The first install takes the CPU build of torch. Real pip runs on folders of empty wheels."""

import os
import subprocess
import venv
import zipfile
from pathlib import Path

import pip
import pytest

from tools import install_torch

pytestmark = pytest.mark.slow

USUAL = install_torch.pinned_version()
CPU = f"{USUAL}+cpu"


class Machine:
    """An empty environment with two indexes: the one that pip is set to, and PyTorch's."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        venv.create(folder / "venv", symlinks=True)
        # Lending our own pip is much faster than installing one.
        (folder / "lent").mkdir()
        (folder / "lent" / "pip").symlink_to(Path(pip.__file__).parent)
        (folder / "bin").mkdir()
        self.variables = {
            "PATH": str(folder / "bin"),
            "PYTHONPATH": str(folder / "lent"),
            "PIP_CONFIG_FILE": os.devnull,
            "PIP_NO_CACHE_DIR": "1",
            "PIP_DISABLE_PIP_VERSION_CHECK": "1",
            "PIP_INDEX_URL": (folder / "configured").as_uri(),
            "PROBING_TORCH_INDEX": (folder / "pytorch").as_uri(),
        }
        self.publish("configured", USUAL)

    def publish(self, index: str, *versions: str) -> None:
        """Make these the index's builds of torch. Each records which index it came from."""
        page = self.folder / index / "torch"
        page.mkdir(parents=True, exist_ok=True)
        links = ""
        for version in versions:
            name, info = f"torch-{version}-py3-none-any.whl", f"torch-{version}.dist-info"
            with zipfile.ZipFile(page / name, "w") as wheel:
                wheel.writestr("torch.py", f"print('{version} from {index}')")
                wheel.writestr(
                    f"{info}/METADATA", f"Metadata-Version: 2.1\nName: torch\nVersion: {version}\n"
                )
                wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
                wheel.writestr(f"{info}/RECORD", "")
            links += f'<a href="{name}">{name}</a>'
        (page / "index.html").write_text(f"<!DOCTYPE html>{links}")

    def add_driver(self, listing: str) -> None:
        program = self.folder / "bin" / "nvidia-smi"
        program.write_text(f"#!/bin/sh\necho '{listing}'\n")
        program.chmod(0o755)

    def python(self, *words: str) -> subprocess.CompletedProcess[str]:
        command = [self.folder / "venv" / "bin" / "python", *words]
        return subprocess.run(command, env=self.variables, capture_output=True, text=True)

    def run_script(self) -> subprocess.CompletedProcess[str]:
        """Run it as on Linux, whatever the tests run on."""
        return self.python(
            "-c",
            "import platform, runpy; platform.system = lambda: 'Linux'; "
            f"runpy.run_path({install_torch.__file__!r}, run_name='__main__')",
        )

    def install_the_pin(self) -> None:
        assert self.python("-m", "pip", "install", f"torch=={USUAL}").returncode == 0

    def torch(self) -> str:
        """Return the build that is installed and its index, or nothing if there is none."""
        return self.python("-c", "import torch").stdout.strip()


@pytest.fixture
def machine(tmp_path):
    machine = Machine(tmp_path)
    machine.publish("pytorch", CPU)
    return machine


def test_pips_own_sources_are_asked_first(machine):
    machine.publish("configured", USUAL, CPU)
    assert "PyTorch's index" not in machine.run_script().stdout
    assert machine.torch() == f"{CPU} from configured"


def test_pytorchs_index_is_next_and_the_pin_keeps_its_build(machine):
    machine.add_driver("No devices found.")
    done = machine.run_script()
    assert (done.returncode, done.stderr) == (0, "")
    machine.install_the_pin()
    assert machine.torch() == f"{CPU} from pytorch"


def test_with_no_cpu_build_anywhere_it_says_so_and_the_install_goes_on(machine):
    machine.publish("pytorch")
    done = machine.run_script()
    assert done.returncode == 0
    assert "PROBING_TORCH_INDEX" in done.stderr


def test_a_build_that_is_there_is_kept(machine):
    machine.install_the_pin()
    assert machine.run_script().returncode == 0
    assert machine.torch() == f"{USUAL} from configured"


@pytest.mark.parametrize(
    ("system", "has_gpu", "asked", "takes_cpu_build"),
    [
        ("Linux", False, "", True),
        ("Linux", True, "", False),
        ("Linux", True, "cpu", True),
        ("Linux", False, "cuda", False),
        ("Darwin", False, "", False),
        ("Windows", False, "cpu", False),
    ],
)
def test_the_choice_of_build(machine, monkeypatch, system, has_gpu, asked, takes_cpu_build):
    if has_gpu:
        machine.add_driver("GPU 0: NVIDIA T4 (UUID: GPU-0)")
    monkeypatch.setenv("PATH", machine.variables["PATH"])
    monkeypatch.setenv("PROBING_TORCH", asked)
    monkeypatch.setattr("platform.system", lambda: system)
    assert install_torch.needs_cpu_build() == takes_cpu_build


def test_an_unknown_build_is_refused(monkeypatch):
    monkeypatch.setenv("PROBING_TORCH", "gpu")
    with pytest.raises(SystemExit, match="auto, cpu or cuda"):
        install_torch.main()
