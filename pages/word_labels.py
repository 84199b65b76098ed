"""Word labels: what does a layer know about each word?"""

from collections.abc import Sequence

import streamlit as st

from pages.widgets import exhibits as show
from pages.widgets.links import linked_menu
from pages.widgets.studies import choose_sample, choose_study, open_studies, remembered
from probing.corpus.properties import property_title
from probing.findings.exhibit import Exhibit
from probing.findings.prominence import by_score
from probing.findings.word_curves import word_samples
from probing.findings.word_labels import compared_samples
from probing.glossary import explained
from probing.structural.words import WORD_ACCURACY
from probing.study.store import Study
from probing.study.word_results import properties_of

TERMS = (
    "edge", "tree", "head", "dependent", "relation", "tag", "grammatical feature", "word label",
    "vector", "BERT", "layer", "probe", "development sentences", "test sentences", "UUAS",
    "baseline", "commonest label", "hard word", "control", "control task", "selectivity",
    "hidden layer", "compression", "interval",
)  # fmt: skip
PLACED = (
    "words", "hard-words", "word-confusions", "selectivity", "compression", "word-languages",
    "arrival",
)  # fmt: skip
ACCURACY = (
    "A *probe* is a small model that learns to read a label from one layer. *The word's commonest "
    "label* needs no model. In the *control task*, each word has a random label, which a probe can "
    "only learn by heart. A band is a 95% interval. That a probe can read a label does not show "
    "that the model uses it."
)
HARD = (
    "“Book” is most often a noun, but in “book a room” it is a verb. A word is **hard** where its "
    "commonest label is wrong, so that remembering the word cannot help. A word that the training "
    "sentences lack is often hard too, and for that even layer 0 can help."
)
SELECTIVITY = (
    "A probe that learns words by heart does well on random labels too. **Selectivity** is its "
    "accuracy on the real labels minus its accuracy on random ones. The higher it is, the less of "
    "the score can be memory. It also rises where a layer merely forgets which word it holds."
)
COMPRESSION = (
    "Imagine sending all the labels to a friend who has the vectors and learns as they arrive. "
    "The sooner your friend guesses well, the less you must send. **Compression** is how many "
    "times shorter the message gets."
)
ARRIVAL = (
    "Tags, relations and trees are scored on different scales. So each line shows only its own "
    "**gain**: 0 is its score at layer 0, and 100 is its score at its best layer."
)
SAMPLES = "Another model is drawn only if its probe was trained on the same sentences."
BANDS = "A band is a 95% interval."


def show_section(
    exhibit: Exhibit | None, key: str, question: str, meaning: str, reading: str
) -> None:
    """Show a question, what its measure means, and then the chart that answers it."""
    if not exhibit:
        return
    st.header(question, anchor=key)
    if meaning:
        st.markdown(meaning)
    if exhibit.chart.series:
        show.show_exhibit(exhibit, key, reading)
    else:
        show.show_words(exhibit)


def show_confusions(exhibit: Exhibit) -> None:
    st.header("Which labels does the probe confuse?", anchor="word-confusions")
    table, words = st.columns([2, 1], gap="medium")
    with table:
        show.show_table(exhibit.table, exhibit.title)
    with words:
        show.show_words(exhibit)


def show_results(
    study: Study, studies: Sequence[Study], name: str, size: int
) -> list[Exhibit | None]:
    accuracy = show.listed("words", study, name, studies, size)
    show.show_main(accuracy, "words", ACCURACY, study)
    with st.expander("The scores as a table"):
        st.caption(explained("hard word", "selectivity", "compression"))
        show.show_table(by_score(accuracy.table, "Accuracy"), accuracy.title)

    languages = show.listed("word-languages", study, name, size)
    show_section(languages, "word-languages", "Does it hold in each language?", "", "")
    hard = show.listed("hard-words", study, name, studies, size)
    show_section(hard, "hard-words", "Can it label the hard words?", HARD, BANDS)
    confusions = show.listed("word-confusions", study, name, size)
    show_confusions(confusions)
    selectivity = show.listed("selectivity", study, name, size)
    question = "Has the probe just learned the words by heart?"
    show_section(selectivity, "selectivity", question, SELECTIVITY, BANDS)
    compression = show.listed("compression", study, name, studies, size)
    show_section(compression, "compression", "How easily is it learned?", COMPRESSION, "")
    arrival = show.listed("arrival", study)
    question = "In what order do tags, relations and trees arrive?"
    show_section(arrival, "arrival", question, ARRIVAL, BANDS)
    return [accuracy, languages, hard, confusions, selectivity, compression, arrival]


show.show_title("Word labels", "What does a layer know about each word?", *TERMS)
studies = open_studies()
controls, more_controls = show.control_rows()
with controls:
    study = choose_study(studies, WORD_ACCURACY.name)
properties = [
    name for name in remembered(properties_of, study) if remembered(word_samples, study, name)
]
shown = []
if properties:
    with controls:
        name = linked_menu(
            "Label",
            "property",
            properties,
            format_func=lambda name: f"Label: {property_title(name)}",
            width=280,
            label_visibility="collapsed",
        )
    with more_controls:
        sizes = remembered(compared_samples, study, name, studies)
        size = choose_sample("Training sentences", sizes, SAMPLES)
    shown = show_results(study, studies, name, size)
else:
    show.show_missing(study, studies, "probes of word labels", "words", properties_of)
others = show.show_other_charts("word_labels", study, studies, PLACED)
show.show_data([*shown, *others], "word-labels.csv")
