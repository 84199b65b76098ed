"""Install the CPU build of torch on a Linux machine with no GPU: python tools/install_torch.py

The build that pip takes there by itself brings gigabytes of CUDA libraries. Run this first, and
`pip install -r requirements.txt` keeps the CPU build, which satisfies its pin. Nothing else is
installed yet at that point, so this file imports the standard library alone.
"""

import os
import platform
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

REQUIREMENTS = Path(__file__).resolve().parents[1] / "requirements.txt"
CPU_INDEX = "https://download.pytorch.org/whl/cpu"


def pinned_version() -> str:
    """Return the version of torch that requirements.txt asks for."""
    lines = REQUIREMENTS.read_text(encoding="utf-8").splitlines()
    return next(line.removeprefix("torch==") for line in lines if line.startswith("torch=="))


def is_installed(version: str) -> bool:
    """Say whether any build of that version is there. It may be the user's own choice."""
    try:
        return metadata.version("torch").partition("+")[0] == version
    except metadata.PackageNotFoundError:
        return False


def has_nvidia_gpu() -> bool:
    """Say whether NVIDIA's driver lists a GPU. The CUDA build can use no other kind."""
    if not shutil.which("nvidia-smi"):
        return False
    listing = subprocess.run(["nvidia-smi", "--list-gpus"], capture_output=True, text=True)
    return any(line.startswith("GPU ") for line in listing.stdout.splitlines())


def needs_cpu_build() -> bool:
    """Say whether pip, left alone, would download CUDA for a machine that cannot use it."""
    asked = os.environ.get("PROBING_TORCH") or "auto"
    if asked not in ("auto", "cpu", "cuda"):
        sys.exit(f"PROBING_TORCH is {asked!r}. Set it to auto, cpu or cuda.")
    if platform.system() != "Linux":
        return False  # The usual builds for macOS and Windows hold no CUDA.
    if asked == "auto":
        return not has_nvidia_gpu()
    return asked == "cpu"


def pip_install(*arguments: str) -> subprocess.CompletedProcess[str]:
    """Install without dependencies, which come later from pip's own sources.

    Errors are held back, since most sources lack the CPU build and that is no fault.
    """
    command = [sys.executable, "-m", "pip", "install", "--no-deps", *arguments]
    return subprocess.run(command, stderr=subprocess.PIPE, text=True)


def main() -> None:
    version = pinned_version()
    if not needs_cpu_build() or is_installed(version):
        return
    build = f"torch=={version}+cpu"
    print(f"Looking for {build} in pip's configured sources.", flush=True)
    if pip_install(build).returncode == 0:
        return
    print("Looking for it in PyTorch's index of CPU builds.", flush=True)
    index = os.environ.get("PROBING_TORCH_INDEX") or CPU_INDEX
    attempt = pip_install("--index-url", index, "--retries", "2", "--timeout", "30", build)
    if attempt.returncode != 0:
        # A network that reaches only its own mirror must still be able to install Parsescope.
        print(
            f"{attempt.stderr}\nThe CPU build of torch could not be installed, so pip will take "
            "the usual one, which works too but downloads gigabytes of CUDA. To avoid that, press "
            "Ctrl-C and set PROBING_TORCH_INDEX to an index that holds the CPU build.",
            file=sys.stderr,
        )


if __name__ == "__main__":
    main()
