"""The shipped studies are whole, and fit their budget."""

import tomllib

import pytest

from probing.folders import ASSETS
from probing.server.archive import pack, unpack
from probing.study.catalog import shipped_studies
from probing.study.source import load_corpus

pytestmark = pytest.mark.slow


def test_only_the_probes_that_a_study_says_it_does_not_keep_are_missing():
    for study in shipped_studies():
        lost = {file.rpartition("/")[0] for file in study.damaged_files()}
        assert lost == {f"probes/{size}" for size in study.scores_only}, study.name


def test_the_default_study_opens_as_an_archive():
    study = shipped_studies()[0]

    assert unpack(pack(study)).stored_rows.equals(study.stored_rows)


def test_no_shipped_score_counts_a_seen_sentence(corpora):
    study = shipped_studies()[0]
    corpus, splits = load_corpus("ud-ewt"), study.splits()
    assert splits == corpus.split(study.seed).order
    trained = {corpus.keys[place] for place in splits["train"]}
    unseen = [place for place in splits["test"] if corpus.keys[place] not in trained]
    layer = study.best_layer("depth")
    assert study.sentence_scores("depth", layer, 12544)["sentence"].tolist() == unseen
    assert all("left_out" in each.manifest for each in shipped_studies())


def test_the_wheel_lists_every_package():
    root = ASSETS.parent
    settings = tomllib.loads((root / "pyproject.toml").read_text(encoding="utf-8"))
    folders = (path.parent.relative_to(root) for path in root.glob("probing/**/__init__.py"))
    packages = {".".join(folder.parts) for folder in folders}
    assert set(settings["tool"]["setuptools"]["packages"]) == packages | {"probing._app"}


def test_the_assets_stay_under_75_mb():
    assert sum(path.stat().st_size for path in ASSETS.rglob("*") if path.is_file()) < 75e6
