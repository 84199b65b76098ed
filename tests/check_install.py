"""Install the project and use it outside the checkout: `python -m tests.check_install`.

It takes minutes and needs a package index, so it is no part of `make test`.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from app import ROOT
from tests.server import find_chromium, running_server


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def use_installed(home):
    command = str(home / "venv/bin/probing")
    result = json.loads(run(command, "sentence", "Owls hunt mice.", "--json", "--out", "owls"))
    assert Path("owls/tree.png").read_bytes().startswith(b"\x89PNG")
    assert result["words"] == ["Owls", "hunt", "mice", "."], result
    assert len(result["probe_edges"]) == len(result["reference_edges"]) == 2, result
    site = Path(run(command, "lessons", "--out", "lessons").strip())
    with running_server([command, "app"]) as server, sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=find_chromium()).new_page()
        page.goto(site.as_uri())
        expect(page.locator(".shown svg").first).to_be_visible()
        for name in ("", "birds_eye", "treebank"):
            page.goto(f"{server.url}/{name}")
            expect(page.locator(".arcs, .js-plotly-plot").first).to_be_visible(timeout=120_000)
            expect(page.get_by_test_id("stException")).to_have_count(0)


def main():
    os.environ.pop("PYTHONPATH", None)
    # Only what is imported gets compiled, and the first process leaves that for the others.
    os.environ["PIP_COMPILE"] = "false"
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        os.chdir(home)
        os.environ["PROBING_STUDIES"] = str(home / "studies")
        os.environ["PROBING_DATA"] = str(home / "corpora")
        venv.create(home / "venv", with_pip=True)
        pip = (home / "venv/bin/pip", "install", "-c", ROOT / "requirements.txt")

        # A copy, since setuptools leaves a build folder that would leak into later wheels.
        left_out = shutil.ignore_patterns(".venv", ".git", ".*_cache", ".hypothesis", "__pycache__")
        shutil.copytree(ROOT, "source", ignore=left_out)
        run(sys.executable, "-m", "build", "--outdir", "dist", "source")
        run(home / "venv/bin/python", ROOT / "tools" / "install_torch.py")
        run(*pip, *home.glob("dist/*.whl"))
        use_installed(home)
        print("The wheel works outside the checkout.")

        run(*pip, "--force-reinstall", "--no-deps", f"git+{ROOT.as_uri()}")
        use_installed(home)
        print("An install from git works outside the checkout.")


if __name__ == "__main__":
    main()
