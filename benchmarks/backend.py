"""GMM scoring and EM against scikit-learn, at the same precision and from the same start."""

import warnings
from collections.abc import Iterator
from functools import partial

import numpy as np
from sklearn.mixture import GaussianMixture

from benchmarks.interfaces import through_candidates
from benchmarks.timing import Row, best_of
from svspec.spec.backend.models import model_arguments
from svspec_ref.backend.gmm import Gmm
from svspec_ref.backend.training import Safeguards, train
from svspec_ref.backend.verification import normalized_scores

ITERATIONS = 20


def speech_like(generator, count, precision):
    """Return overlapping clusters whose spread falls with the coefficient, as that of cepstra."""
    centres = generator.normal(size=(40, 12))
    frames = centres[generator.integers(40, size=count)] + generator.normal(size=(count, 12))
    return (frames * 5 / np.sqrt(np.arange(1, 13))).astype(precision)


def start_for(generator, frames, components):
    means = frames[generator.choice(len(frames), components, replace=False)]
    weights = np.full(components, 1 / components, dtype=frames.dtype)
    return Gmm(weights, means, np.tile(frames.var(axis=0) / 2, (components, 1)))


def peer_training(frames, start, iterations=ITERATIONS):
    mixture = GaussianMixture(
        len(start.weights),
        covariance_type="diag",
        tol=0,
        max_iter=iterations,
        init_params="random_from_data",  # the cheapest; the start below replaces it
        weights_init=start.weights,
        means_init=start.means,
        precisions_init=1 / start.variances,
    )
    with warnings.catch_warnings(action="ignore"):
        return mixture.fit(frames)


def peer_scoring(frames, speakers, background):
    normalizer = background.score_samples(frames)
    return [(each.score_samples(frames) - normalizer).reshape(-1, 300).sum(1) for each in speakers]


def scoring(generator, precision, count) -> Iterator[Row]:
    frames, lengths = speech_like(generator, count, precision), np.full(count // 300, 300)
    pool = speech_like(generator, 500, precision)
    peers = [peer_training(pool, start_for(generator, pool, m), 1) for m in [32] * 100 + [64]]
    models = [Gmm(each.weights_, each.means_, each.covariances_) for each in peers]
    repeats = 5 if count < 10_000 else 2
    peer = best_of(repeats, lambda: peer_scoring(frames, peers[:-1], peers[-1]))

    def row(interface, seconds):
        work = f"Score {count:,} frames against 100 GMMs of 32 × 12, {precision}"
        return Row(work, interface, seconds, "scikit-learn", peer, 3)

    direct = partial(normalized_scores, frames, lengths, models[:-1], models[-1])
    yield row("function", best_of(repeats, direct))
    if precision == "float64":
        given = {"frames": frames, "lengths": lengths}
        given |= model_arguments("speaker_", models[:-1]) | model_arguments(
            "background_", models[-1]
        )
        for interface, seconds in through_candidates("normalized_scores", given, repeats):
            yield row(interface, seconds)


def training(generator, precision, components, count) -> Iterator[Row]:
    frames = speech_like(generator, count, precision)
    start, repeats = start_for(generator, frames, components), 7 if count < 10_000 else 1
    peer = best_of(repeats, lambda: peer_training(frames, start))

    def row(interface, seconds):
        work = (
            f"{ITERATIONS} EM iterations, {components} components × {count:,} frames, {precision}"
        )
        return Row(work, interface, seconds, "scikit-learn", peer, 2.5)

    stopping = {"iterations": ITERATIONS, "minimum_gain": 0}
    direct = partial(train, frames, start, Safeguards(1e-6, 1e-6), **stopping)
    yield row("function", best_of(repeats, direct))
    if precision == "float64":
        given = {"frames": frames, "variance_floor": 1e-6, "minimum_occupancy": 1e-6, **stopping}
        given |= model_arguments("", start)
        for interface, seconds in through_candidates("gmm_train", given, repeats):
            yield row(interface, seconds)


def measure() -> Iterator[Row]:
    generator = np.random.default_rng(0)
    for precision in ("float64", "float32"):
        for count in (300, 45_000):
            yield from scoring(generator, precision, count)
        for components, count in [(32, 2100), (64, 210_000)]:
            yield from training(generator, precision, components, count)
