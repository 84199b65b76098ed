"""The pages of a shared server, without a browser."""

from itertools import count

import pytest
from streamlit import net_util
from streamlit.web.server.server_util import is_url_from_allowed_origins

from pages.widgets import turns
from pages.widgets.warm_up import stop_address_look_ups
from probing.encoders import downloads, pool
from probing.server.job_process import run_job
from probing.server.jobs import list_jobs
from probing.server.line import Line
from tests.pages import test_sentence as sentence
from tests.pages.test_your_study import press, rerun, texts, upload, visit
from tests.sentence_support import CONLLU, own_studies
from tests.study.support import idle_jobs
from tests.test_line import waiting_in

__all__ = ["idle_jobs", "own_studies"]


@pytest.fixture(autouse=True)
def shared(monkeypatch):
    monkeypatch.setenv("PROBING_SHARED", "1")


def test_a_failed_study_shows_no_folder(tmp_path, idle_jobs, monkeypatch):
    monkeypatch.setenv("PROBING_STUDIES", str(tmp_path))
    monkeypatch.setenv("PROBING_ALLOW", "studies")
    monkeypatch.setattr("probing.study.request.StudyRequest.run", lambda *_: 1 / 0)
    page = press(upload(visit()), "Start the study")
    with pytest.raises(ZeroDivisionError):
        run_job(list_jobs()[0])
    error = texts(rerun(page).error).replace("\\", "")
    assert "log.txt" in error
    assert str(tmp_path) not in error


def test_a_missing_model_is_not_even_offered_and_the_hub_is_not_asked(own_studies, monkeypatch):
    monkeypatch.setenv("PROBING_OFFER", "remote")
    monkeypatch.setattr(sentence.waiting, "MODELS", pool.Models())
    monkeypatch.setattr(pool, "load_encoder", None)
    monkeypatch.setattr(downloads, "_size_on_hub", None)
    page = sentence.visit(text=CONLLU, study="remote")
    assert "not-downloaded is not on this shared server" in sentence.said(page.error)
    assert "Download and load it" not in [button.label for button in page.button]
    assert "remote" in page.selectbox(key="sentence_study").options
    assert "tiny" not in page.selectbox(key="sentence_study").options


def test_a_full_server_says_so_and_still_opens_the_examples(own_studies, monkeypatch, capsys):
    monkeypatch.setenv("PROBING_OFFER", "tiny")
    monkeypatch.setattr(turns, "LINE", Line(at_once=1, clock=count(step=60).__next__))
    turns._tell_host.cache_clear()
    with waiting_in(turns.LINE, 2):
        page = sentence.visit(text=CONLLU.replace("mice", "shrews"), study="tiny")
        assert "The server is full" in sentence.said(page.warning)
        assert not sentence.pictures(page)
        assert sentence.pictures(sentence.visit())
    assert "The server is full" in capsys.readouterr().err
    page = press(page, "Try again")
    assert "shrews" in sentence.pictures(page)[0] and not page.warning


def test_another_sites_page_makes_the_server_ask_nobody_for_its_address(monkeypatch):
    asked = []
    for name in ("get_external_ip", "get_internal_ip"):
        monkeypatch.setattr(net_util, name, lambda name=name: asked.append(name))
    assert not is_url_from_allowed_origins("http://elsewhere.example")
    assert len(asked) == 2  # as Streamlit comes
    stop_address_look_ups()
    assert not is_url_from_allowed_origins("http://elsewhere.example")
    assert len(asked) == 2
