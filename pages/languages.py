"""Languages: is syntax in the same place in every language?"""

import streamlit as st

from pages.widgets import exhibits as show
from pages.widgets.answers import show_answer
from pages.widgets.languages import choose_pair, show_matrix, show_translations
from pages.widgets.messages import literal
from probing.findings.languages import shipped_results
from probing.findings.names import CHAIN
from probing.glossary import explained

TERMS = (
    "edge", "syntax", "head", "relation", "parser", "BERT", "layer", "probe", "UUAS", CHAIN,
    "interval", "MIG",
)  # fmt: skip

show.show_title("Languages", "Is syntax in the same place in every language?", *TERMS)
results = shipped_results()
matrix = show.listed("languages", results)
st.caption(
    "A probe reads the links between a sentence's words out of one layer of a model. This model, "
    "multilingual BERT, learned from plain text in all of these languages."
)
show_answer(matrix.answer)

grid, side = st.columns([3, 2], gap="medium")
with side:
    source, scored = choose_pair(results)
    pair = show.listed("transfer", results, source, scored)
    show.show_chart(pair, "pair")
    show.show_findings(pair.findings)
with grid:
    show_matrix(results, matrix, source, scored)
    st.caption(
        f"Each cell is the percentage of links found. Click one to see it by layer. The *{CHAIN}* "
        f"joins each word to the next, with no model. {literal(matrix.sample)}"
    )

st.header("Does one probe read both languages alike?")
show_translations(results.two_languages(source, scored))

with st.expander("Each language under its own probes"):
    own = show.listed("own-probes", results)
    show.show_table(own.table, own.title)
    st.caption(literal(own.sample) + f"\n\n{explained('UUAS', 'MIG')}")
others = show.show_other_charts("languages", None, (), ("languages", "transfer", "own-probes"))
show.show_data([matrix, *others], "languages.csv")
