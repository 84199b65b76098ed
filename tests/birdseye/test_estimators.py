import math

import numpy as np
import pytest
import torch

from benchmarks.plain import additive as plain_additive
from benchmarks.plain import contrastive as plain_contrastive
from probing.birdseye.additive import estimate_additive
from probing.birdseye.contrastive import Critic, estimate_contrastive
from probing.birdseye.doubts import doubts_about
from probing.birdseye.layout import lay_out
from probing.birdseye.variables import Fit, Variable, correlated_gaussians, position_vectors

SENTENCES, LENGTH = 640, 12
LAYOUT = lay_out([LENGTH] * SENTENCES, seed=0, held_out=True)


def gaussians(nats, rows=SENTENCES * LENGTH, seed=0):
    return Fit(*correlated_gaussians(nats, rows, np.random.default_rng(seed)), seed)


def contrastive(fit, layout=LAYOUT, **options):
    return estimate_contrastive([fit], layout, **options)[0]


@pytest.mark.parametrize("nats", [0, 0.3, 1])
def test_large_groups_recover_known_information(nats):
    layout = lay_out([5] * 4000, seed=0, held_out=True)
    result = contrastive(gaussians(nats, 5 * 4000), layout, peers=128)
    assert result[:2] == (pytest.approx(nats, abs=0.02 + nats / 10), "")


def test_independent_inputs_read_zero():
    rng = np.random.default_rng(0)
    x, z = (Variable(rng.standard_normal((SENTENCES * LENGTH, 64), np.float32)) for _ in "xz")
    assert contrastive(Fit(x, z, 0)).value == pytest.approx(0, abs=0.02)


def test_the_bound_stays_under_log_16():
    assert 2.3 < contrastive(gaussians(8)).value < math.log(16)


def test_position_alone_tells_nothing_even_of_itself():
    lengths = [5, 6, 7, 8] * 60
    position = position_vectors(lengths)
    layout = lay_out(lengths, seed=0, held_out=True)
    assert contrastive(Fit(position, position, 0), layout).value == pytest.approx(0, abs=1e-4)


def test_scale_and_constant_features_change_nothing():
    fit = gaussians(1)
    spoiled = np.hstack([fit.x.values * 1000 + 1e5, np.full_like(fit.x.values, 7)])
    result = contrastive(fit._replace(x=Variable(spoiled)))
    assert result.value == pytest.approx(contrastive(fit).value, abs=0.02)


def test_the_contrastive_estimate_is_the_plain_one():
    fit = gaussians(1)
    expected = plain_contrastive.estimate(fit, LAYOUT)
    assert contrastive(fit).value == pytest.approx(expected, abs=0.02)


def test_the_contrastive_gradient_is_autograds():
    critic, plain = Critic((10, 6), 0, "cpu", torch.float32), plain_contrastive.Critic(10, 6, 0)
    generator = torch.Generator().manual_seed(0)
    x, z = (torch.randn(7, 5, width, generator=generator) * 3 for width in (10, 6))
    bound = plain(x.transpose(0, 1), z.transpose(0, 1))
    (-bound).backward()
    expected = torch.cat([parameter.grad.t().flatten() for parameter in plain.parameters()])
    assert critic.bound([(x, z)]) == pytest.approx(bound.item(), abs=1e-5)
    torch.testing.assert_close(critic.loss_gradient(x, z), expected, atol=1e-6, rtol=1e-4)


def test_a_words_own_bound_is_the_plain_one():
    critic, plain = Critic((10, 6), 0, "cpu", torch.float32), plain_contrastive.Critic(10, 6, 0)
    generator = torch.Generator().manual_seed(0)
    x, z = (torch.randn(7, 5, width, generator=generator) * 9 for width in (10, 6))
    scores = plain.g(z[3]) @ plain.f(x[3, 2]) / 8
    expected = scores[2] - scores.exp().mean().log()
    assert critic.bounds_by_word(x, z)[2, 3] == pytest.approx(expected.item(), abs=1e-5)


def test_only_the_words_that_hold_information_score():
    fit = gaussians(3)
    blind = np.arange(SENTENCES * LENGTH) % LENGTH < 4
    by_row = contrastive(fit._replace(x=Variable(fit.x.values * ~blind[:, None]))).by_row
    assert np.isfinite(by_row).sum() == LAYOUT.sentences(2) * LENGTH
    assert np.nanmean(by_row[blind]) < 0.02 < 1.5 < np.nanmean(by_row[~blind])


def test_each_fit_of_a_stack_is_the_plain_fit():
    lengths = [5, 9, 14] * 40
    layout = lay_out(lengths, seed=0, held_out=False)
    fits = [gaussians(nats, sum(lengths), seed) for seed, nats in enumerate([0, 2, 6])]
    fits.append(fits[2]._replace(z=Variable(fits[2].z.values, keep=0.5, noise=0.5)))
    expected = [plain_additive.estimate(fit, layout) for fit in fits]
    assert max(expected) > 0.02
    assert [e.value for e in estimate_additive(fits, layout)] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("sentences", [3, 60])
def test_too_few_sentences_are_flagged(sentences):
    layout = lay_out([8] * sentences, seed=0, held_out=True)
    assert contrastive(gaussians(1, 8 * sentences), layout).flag.endswith("too little data")


@pytest.mark.parametrize(
    ("value", "history", "stopped", "flag"),
    [
        (0.5, [0.1, 0.2, 0.3, 0.4, 0.5], False, "still rising"),
        (0.5, [0.1, 0.5, 0.5, 0.5, 0.5], False, ""),
        (0.5, [0.1, 0.2, 0.3, 0.4, 0.5], True, ""),
        (math.nan, [math.nan], True, "diverged"),
        (-3, [0.1], True, "diverged"),
    ],
)
def test_doubts(value, history, stopped, flag):
    assert doubts_about(value, history, stopped, sentences=500) == flag
