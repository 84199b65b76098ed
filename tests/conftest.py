"""Fixtures that several folders of tests share."""

import os
import sys
from functools import partial
from pathlib import Path

import pytest
from hypothesis import settings

from probing.collector import collect_seldom
from tests.isolation import forget_everything
from tests.support import TINY_BERT

# Property tests are seeded, so a failure repeats.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# Walking the objects of torch and the other libraries would take a sixth of a short run.
collect_seldom()

_CORPORA = os.environ.get("PROBING_DATA")
_SLOW_FOLDERS = ("browser", "pages", "release")
_SLOW_FIXTURES = {"corpora", "lab"}


def pytest_collection_modifyitems(config, items):
    """`make quick` leaves these out, beside the files and tests that mark themselves as slow."""
    for item in items:
        if item.path.parent.name in _SLOW_FOLDERS or _SLOW_FIXTURES.intersection(item.fixturenames):
            item.add_marker(pytest.mark.slow)
    if config.getoption("loadgroup", default=False):
        _share_among_workers(items)


def _share_among_workers(items):
    """Keep a file's tests on one worker, and put the long files first so that both end together.

    The browser's files are one group, since a second worker would start a second server.
    """
    slow_files = {item.path for item in items if item.get_closest_marker("slow")}

    def urgency(item):
        if item.path.parent.name == "browser":
            return 0
        return 1 if item.path in slow_files else 2

    items.sort(key=urgency)
    for item in items:
        file = item.nodeid.partition("::")[0]
        group = "browser" if item.path.parent.name == "browser" else file
        item.add_marker(pytest.mark.xdist_group(group))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.skipped and os.environ.get("PROBING_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"PROBING_NO_SKIPS is set, and this test skipped: {report.longrepr[-1]}"
    return report


@pytest.fixture(scope="session", autouse=True)
def scratch_folders(tmp_path_factory):
    """No test reads or writes the user's own cache or studies."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PROBING_CACHE", str(tmp_path_factory.mktemp("vectors")))
        patch.setenv("PROBING_STUDIES", str(tmp_path_factory.mktemp("studies")))
        yield


@pytest.fixture(scope="session", autouse=True)
def no_component_search():
    """Each AppTest would search every installed package for components, of which we use none."""
    manager = "streamlit.components.v2.component_manager.BidiComponentManager"
    with pytest.MonkeyPatch.context() as patch:
        if "streamlit" in sys.modules:  # A run that collected no page is spared the import.
            patch.setattr(f"{manager}.discover_and_register_components", lambda *_, **__: 0)
        yield


@pytest.fixture(scope="module", autouse=True)
def fresh_process():
    """Timing decides which files share a worker, so none may inherit what another computed."""
    forget_everything()


@pytest.fixture(scope="session")
def corpora():
    if not _CORPORA or not Path(_CORPORA).is_dir():
        pytest.skip("needs the corpora: set PROBING_DATA to their folder")
    return Path(_CORPORA).resolve()


@pytest.fixture(scope="session")
def checks():
    folder = os.environ.get("PROBING_CHECKS")
    if not folder or not Path(folder).is_dir():
        pytest.skip("needs the outside check files: set PROBING_CHECKS to their folder")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def tiny_encoder():
    from probing.encoders.loading import load_encoder

    return load_encoder(TINY_BERT)


@pytest.fixture
def no_fonts(monkeypatch):
    """Only the face that comes with the package."""
    import resvg_py

    from probing.exports import png

    bare = partial(resvg_py.svg_to_bytes, skip_system_fonts=True)
    monkeypatch.setattr(resvg_py, "svg_to_bytes", bare)
    png._without_glyphs.cache_clear()
    yield
    png._without_glyphs.cache_clear()
