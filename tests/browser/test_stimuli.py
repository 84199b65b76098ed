"""An experiment on an uploaded table, against plain transformers and SciPy."""

import math

import pandas as pd
import pytest
import torch
import transformers
from scipy import stats

expect = pytest.importorskip("playwright.sync_api").expect

ITEMS = {
    "007": ("The owls near the barn", "hunt", "hunts", "at night."),
    "NA": ("The lamp, by the windows,", "flickers", "flicker", "a lot."),
    "1.0": ("Our neighbours", "grumble", "grumbles", "every day."),
    "x": ("That recipe for pancakes", "needs", "need", "more milk."),
}


def as_upload(lines):
    """The table as a European spreadsheet saves it."""
    text = "\r\n".join(["Item;Condition;Sentence", *lines, ";;"])
    return {"name": "verbs.csv", "mimeType": "text/csv", "buffer": text.encode("utf-8-sig")}


def plain_bits(model, tokenizer, before, word):
    context = [tokenizer.bos_token_id, *tokenizer.encode(before)]
    ids = context + tokenizer.encode(f" {word}")
    with torch.no_grad():
        logs = model(torch.tensor([ids])).logits[0].log_softmax(-1)
    nats = -sum(logs[place - 1, ids[place]].item() for place in range(len(context), len(ids)))
    return nats / math.log(2)


def test_an_uploaded_table_gives_the_difference_of_transformers_and_scipy(server, open_page):
    model = transformers.AutoModelForCausalLM.from_pretrained("openai-community/gpt2")
    tokenizer = transformers.AutoTokenizer.from_pretrained("openai-community/gpt2")
    lines, good, bad = [], [], []
    for item, (before, right, wrong, after) in ITEMS.items():
        lines += [f"{item};*bad*;{before} [{wrong}] {after}"]
        lines += [f"{item};good;{before} [{right}] {after}"]
        bad.append(plain_bits(model, tokenizer, before, wrong))
        good.append(plain_bits(model, tokenizer, before, right))
    low, high = stats.ttest_rel(bad, good).confidence_interval()

    page = open_page(f"{server.url}/surprise")
    section = page.locator(".st-key-stimuli")
    run = section.get_by_role("button", name="Run the experiment")
    section.locator("input[type=file]").set_input_files(as_upload(lines[:-1]))
    run.click()
    expect(section).to_contain_text("Line 8: item 'x' has no row for the condition 'good'.")

    section.locator("input[type=file]").set_input_files(as_upload(lines))
    expect(section).not_to_contain_text("Line 8")
    run.click()
    expect(section).to_contain_text(
        f"GPT-2 is {(low + high) / 2:.2f} bits more surprised at region 1 in “*bad*” than in "
        f"“good” (95% interval {low:.2f} to {high:.2f}).".replace(" -", " −")
    )
    # Choosing another model runs the whole page again, with the experiment's result still on it.
    page.get_by_role("button", name="Try GPT-2").click()
    expect(page.locator(".st-key-answer")).to_contain_text("GPT-2 prefers")
    expect(page.get_by_test_id("stException")).to_have_count(0)
    with page.expect_download() as download:
        section.get_by_role("button", name="Download every value").click()
    rows = pd.read_csv(download.value.path(), keep_default_na=False, dtype=str)
    at_verb = rows[(rows["region"] == "1") & (rows["condition"] == "good")]
    assert list(at_verb["item"]) == list(ITEMS)
    assert list(at_verb["value"].astype(float)) == pytest.approx(good, abs=0.001)
