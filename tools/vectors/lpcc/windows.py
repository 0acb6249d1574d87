"""High-pass filters and windows."""

import numpy as np

from svspec.spec.lpcc.signals import draw_signal
from tools.vectors.authoring import Cases
from tools.vectors.lpcc import textbook
from tools.vectors.lpcc.textbook import SCIPY


def cases():
    second = 7807 * 1899 / 4096 - 3798
    yield from filters(Cases("high_pass_140_hz"), "140-hz", [4096, 0], [1899, second])
    yield from filters(Cases("high_pass_dc"), "dc", [256, 256, 256], [128, 127, 127**2 / 128])
    yield from windows(Cases("lp_window_asymmetric"), "asymmetric", textbook.ASYMMETRIC)
    yield from windows(Cases("lp_window_hamming"), "hamming", textbook.HAMMING)


def filters(case, name, start, response):
    clause = f"high-pass.{name}"
    yield case(
        "first-samples",
        clause,
        "The first samples show the gain, and that the output is not rounded.",
        {"samples": start},
        {"filtered": response},
    )
    yield case("no-samples", clause, "Nothing gives nothing.", {"samples": []}, {"filtered": []})
    for label, description, samples in [
        ("offset", "Tones in noise, on a DC offset.", 500 + draw_signal(case.draw("offset"), 500)),
        ("full-scale", "A full-scale square wave.", np.repeat([32767, -32768] * 2, 20)),
    ]:
        expected = {"filtered": textbook.high_pass(name, samples)}
        yield case(label, clause, description, {"samples": samples}, expected, SCIPY)
    yield case(
        "after-a-loud-signal",
        "high-pass.from-rest",
        "Silence stays silence, whatever was filtered before.",
        {"samples": np.zeros(4)},
        {"filtered": np.zeros(4)},
        preceded_by=[{"samples": [0, 30000]}],
    )
    for label, value in [("nan", np.nan), ("infinite", np.inf)]:
        yield case.refusal(
            label, "high-pass.refusal", f"A sample is {value}.", {"samples": [0, value]}
        )


def windows(case, name, window):
    clause, length = f"lp-window.{name}", len(window)
    for label, description, segment in [
        ("ones", "A segment of ones gives the window itself.", np.ones(length)),
        ("signal", "Tones in noise.", draw_signal(case.draw("signal"), length)),
    ]:
        expected = {"windowed": segment * window}
        yield case(label, clause, description, {"segment": segment}, expected, SCIPY)
    for label, count in [("one-short", length - 1), ("one-sample", 1)]:
        description = f"The segment's length is {count}."
        yield case.refusal(label, "lp-window.refusal", description, {"segment": np.ones(count)})
