"""Lessons: where do I start, and what do I show a class?"""

import streamlit as st

from pages.widgets.lessons.navigation import current_visit, show_choice, show_navigation, write_link
from pages.widgets.lessons.stage import prepare_page, show_stage
from probing.lessons.course import slide_at
from probing.lessons.words import new_words

prepare_page()
visit = current_visit()
show_navigation(visit)
slide = slide_at(visit.place, visit.asked)
write_link(visit, slide.choice)
step = f"{visit.place.name}_{visit.place.number}"

words, stage = st.columns([1, 2], gap="medium")
with words, st.container(key="lessons_words"):
    st.title(visit.place.step.title, anchor=False)
    with st.container(key="lessons_text"):
        st.markdown("\n\n".join(slide.text))
    if slide.answer:
        # Each step has its own key, so that the next question's answer starts hidden.
        with st.expander("Show the answer", key=f"lessons_answer_{step}", type="compact"):
            st.markdown(slide.answer)
    if slide.words:
        st.container(key="lessons_new_words").markdown(new_words(slide))
    if slide.note:
        st.caption(slide.note)
with stage:
    if slide.choice:
        show_choice(visit, slide.choice)
    show_stage(slide.figure, step)
