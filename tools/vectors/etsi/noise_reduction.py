"""The Wiener stages and the speech flag."""

import numpy as np

from svspec.spec.etsi.noise_reduction import WAVEFORM
from svspec.spec.etsi.signals import noise
from tools.vectors.authoring import Cases
from tools.vectors.etsi.front_end import scene
from tools.vectors.etsi.recorded import ADVANCED_PROGRAM, inexact, recorded

first, both, flag = Cases("wiener_first_stage"), Cases("noise_reduction"), Cases("speech_flag")

FLAG = "es202050.speech-flag"


def cases():
    yield from wiener_stages()
    yield from timers()
    yield from detectors()
    for name, description, given in [
        ("four-steps", "Four steps make no frame.", steady(4)),
        ("uneven", "long_run is one step short.", steady(6) | {"long_run": np.zeros(5)}),
        ("nan-gain", "The low gains are NaN.", steady(6) | {"low_gains": np.full(6, np.nan)}),
    ]:
        yield flag.refusal(name, "front-end.refusal", description, given)


def wiener_stages():
    for maker, clause, output, least in [
        (first, "es202050.first-stage", "filtered", 3),
        (both, "es202050.second-stage", "cleaned", 5),
    ]:
        yield maker(
            "noisy-voice",
            clause,
            "The first 40 blocks of generated speech in noise.",
            {"samples": recorded("high-noisy/samples")[:3200]},
            {output: recorded(f"high-noisy/{output}")},
            ADVANCED_PROGRAM,
            tolerances={output: inexact(WAVEFORM)},
        )
        given = {"samples": scene((11, 50), (6, 900), (4, 50))}
        yield maker("burst", clause, "Six loud blocks in noise.", given)
        given = {"samples": noise(80 * least)}
        yield maker("one-block", clause, f"{least} blocks give one.", given)
        for name, description, length in [
            ("too-short", f"{least - 1} blocks give none.", 80 * (least - 1)),
            ("part-of-a-block", "The last block is incomplete.", 80 * least + 1),
        ]:
            yield maker.refusal(name, "front-end.refusal", description, {"samples": noise(length)})


def steady(steps):
    """Return measures at which no detector fires."""
    values = {"gain_sums": 3, "low_gains": 0.1, "gain_variances": 0.01, "long_run": 0}
    return {name: np.full(steps, value, float) for name, value in values.items()}


def marked(frames, spans):
    return np.array([any(low <= f <= high for low, high in spans) for f in range(frames)])


def timers():
    """Detections at a … b give n ≥ 3 for f = a − 4 … b − 2, and n ≥ 4 for f = a − 3 … b − 3."""
    for name, description, frames, fired, speech in [
        ("run-of-two", "Two detections in a row are not speech.", 30, [(10, 11)], []),
        ("run-of-three", "Three start the short timer.", 30, [(10, 12)], [(6, 14)]),
        ("late-run", "Four, first seen at frame 25, hold for 23.", 60, [(28, 31)], [(24, 51)]),
        ("early-run", "Four, first seen at frame 24, hold for 50.", 90, [(27, 30)], [(23, 77)]),
        ("first-frame", "Four seen by frame 0 alone hold for 23.", 40, [(0, 3)], [(0, 23)]),
        (
            "wrap-round",
            "r(20) and r(21) repeat r(13) and r(14).",
            20,
            [(13, 14), (19, 19)],
            [(15, 19)],
        ),
        ("three-frames", "Before frame 0 there is no detection.", 3, [(1, 2)], []),
        ("one-frame", "Five steps give one flag.", 1, [(0, 0)], []),
    ]:
        given = steady(frames + 4) | {"long_run": np.pad(marked(frames, fired), (4, 0))}
        clause = FLAG if frames >= 6 else "front-end.extremes"
        yield flag(name, clause, description, given, {"speech": marked(frames, speech)})


def detectors():
    """One detector at a time. Runs of exactly three keep the long timer from hiding the rest."""
    for name, base, threshold in [
        ("gain_sums", 6, 1.65),
        ("low_gains", 0.1, 3.25),
        ("gain_variances", 0.01, 1.65),
    ]:
        for number in range(1, 4):
            case = f"{name.replace('_', '-')}-{number}"
            values = base * probes(flag.draw(case), threshold)
            values = np.sqrt(values + 3) if name == "gain_sums" else values
            given = steady(len(values)) | {name: values.round(5)}
            yield flag(case, FLAG, f"{name} drifts, with short rises near its threshold.", given)


def probes(draw, threshold):
    """Return a start-up, then stretches of a drifting level that each end in a rise."""
    values, level = list(draw.reals(14, 0.6, 1)), 1.0
    for _ in range(24):
        level = np.clip(level * draw.real(0.6, 1.5), 0.5, 1.5)
        values += [*(level * draw.reals(5, 0.15, 1.1)), *(level * draw.reals(4, 0.9, 1.1))]
        values += [level * threshold * draw.real(0.85, 1.25)] * 3
    return np.array(values)
