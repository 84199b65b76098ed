"""The folder that is uploaded to a Hugging Face Space."""

import shutil

from tools.space import ROOT, gather

NEEDED = {
    "Dockerfile", ".dockerignore", ".streamlit/config.toml", "LICENSE", "README.md", "app.py",
    "pyproject.toml", "requirements.txt", "probing/cli/app.py", "pages/widgets/charts.js",
    "assets/studies/ewt/probes/a.safetensors",
}  # fmt: skip
NOT_NEEDED = {
    "docs/images/tree.png", "tests/fixtures/study.zip", ".git/HEAD", ".venv/bin/python",
    ".streamlit/secrets.toml", "probing/__pycache__/api.pyc", "my-corpus.conllu",
}  # fmt: skip


def test_a_space_gets_what_the_image_needs_and_nothing_else(tmp_path):
    checkout, space = tmp_path / "checkout", tmp_path / "space"
    for name in NEEDED | NOT_NEEDED:
        (checkout / name).parent.mkdir(parents=True, exist_ok=True)
        (checkout / name).write_text(name)
    shutil.copy(ROOT / ".dockerignore", checkout)
    gather(space, checkout)
    files = {path.relative_to(space).as_posix() for path in space.rglob("*") if path.is_file()}
    assert files == NEEDED
    assert (space / "app.py").read_text() == "app.py"
    settings = (space / "README.md").read_text().split("---\n")[1]
    assert settings == "title: Parsescope\nsdk: docker\napp_port: 8501\n"
    assert "\nEXPOSE 8501\n" in (ROOT / "Dockerfile").read_text()
