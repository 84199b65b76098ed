"""The garden paths' scores on the Surprise page."""

from streamlit.testing.v1 import AppTest

from probing.behaviour.garden_paths import MV_RR, NP_S
from probing.findings.garden_paths import shipped_garden_paths
from tests.pages.support import answer

SECTION = """
from pages.widgets.surprise.garden_paths import show_garden_paths
show_garden_paths()
"""


def test_the_address_holds_the_kind_of_garden_path():
    results = shipped_garden_paths()
    page = AppTest.from_string(SECTION, default_timeout=60)
    page.query_params["construction"] = MV_RR.name
    assert not page.run().exception
    assert results.trees(MV_RR).answer.text in answer(page)
    assert len(page.get("plotly_chart")) == 2

    page.selectbox[0].set_value(NP_S.name).run()
    assert page.query_params == {"construction": NP_S.name}
    assert results.trees(NP_S).answer.text in answer(page)
