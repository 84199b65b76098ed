"""The shipped studies are whole, and fit their budget."""

from probing.folders import ASSETS
from probing.server.archive import pack, unpack
from probing.study.catalog import shipped_studies


def test_only_the_probes_of_a_smaller_sample_are_left_out():
    lost = {
        (s.name, file.rpartition("/")[0]) for s in shipped_studies() for file in s.damaged_files()
    }

    assert lost == {("ewt-bert-base", "probes/4000")}


def test_the_default_study_opens_as_an_archive():
    study = shipped_studies()[0]

    assert unpack(pack(study)).stored_rows.equals(study.stored_rows)


def test_the_assets_stay_under_60_mb():
    assert sum(path.stat().st_size for path in ASSETS.rglob("*") if path.is_file()) < 60e6
