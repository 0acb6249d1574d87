"""Signals that lead ES 202 050 along each of its branches, and close by its thresholds."""

from math import isqrt, log2

import numpy as np

from svspec.spec.draw import SeededDraw
from svspec.spec.etsi.signals import buzz, noise

#: How near a probe comes to the energy detector's thresholds. In float32 its level errs by 1e-5.
MARGIN = 0.03


def scene(*stretches):
    """Return noise in stretches of (blocks, peak amplitude), as whole numbers."""
    blocks, peaks = zip(*stretches, strict=True)
    envelope = np.repeat(peaks, 80 * np.array(blocks))
    return np.round(noise(len(envelope), seed=3) * envelope / 100)


def block_of(energy, seed):
    """Return 80 whole numbers whose ½ + 16·log2(1 + Σx²/64) is ``energy`` to within 0.01."""
    wanted, block = round(64 * (2 ** ((energy - 0.5) / 16) - 1)), noise(80, seed)
    block[-6:] = 0
    block = np.trunc(block * np.sqrt(wanted / (block @ block)))
    for n in range(74, 80):
        block[n] = (-1) ** n * isqrt(wanted - int(block @ block))
    assert abs(0.5 + 16 * log2(1 + block @ block / 64) - energy) < 0.01
    return block


def detector_probes():
    """Return blocks that lie just either side of 15 and 20 above the detector's level.

    Any error in the level turns one of them from noise to speech or back, which the noise
    estimate then shows. No more than four in a row are speech, so no hangover hides them.
    """
    either_side_of_15 = [(15 + MARGIN) / 0.99, (15 - MARGIN) / 0.99]  # the level moves first
    rises = [-10, -10, -10, -10, 12, 30, 9, 40, -14, 18, *either_side_of_15]
    rises += [20 - MARGIN, 2, 20 + MARGIN, *either_side_of_15, 20 - MARGIN, 19, 10]
    rises += [*either_side_of_15, -25, -25, *either_side_of_15, 0, 0, 0, 0, 0, 0]
    level, blocks = 80, []
    for t, rise in enumerate(rises, start=1):
        blocks.append(block_of(level + rise, seed=t))
        share = 1 / t if t < 10 else 0 if rise >= 20 else 0.03 if rise < 0 else 0.01
        level = max(level + share * rise, 80)
    return np.concatenate(blocks)


def swelling_noise():
    """Return noise that keeps crossing the second stage's line between noise and speech."""
    step = np.arange(150)
    swell = 1 + (0.25 + step / 300) * np.sin(step / 2.3) ** 4
    return scene(*[(1, 40 * peak) for peak in swell])


def faint_tones(number):
    """Return 50 blocks of noise with short, faint tones, which one detector or another may hear."""
    draw = SeededDraw(f"faint-tones-{number}")
    samples = noise(4000, seed=number) / 10
    for _ in range(draw.integer(1, 5)):
        start, length = draw.integer(0, 3600), draw.integer(80, 400)
        pitches = draw.reals(draw.integer(1, 6), 0.04, [0.2, 3][draw.integer(0, 1)])
        tones = np.sin(np.outer(np.arange(length), pitches)).sum(axis=1)
        samples[start : start + length] += draw.real(1, 8) * tones
    return np.round(samples)


def drawn_scene(number):
    """Return 40 blocks of noise and buzz whose levels jump about, on an offset that may be 0."""
    draw = SeededDraw(f"drawn-scene-{number}")
    floor = 2 ** draw.integer(0, 7)

    def envelope():
        levels = draw.integers(20, 0, 1) * draw.integers(20, 1, 2 ** draw.integer(1, 5))
        return floor * np.repeat(levels, 80 * draw.integers(20, 2, 7))[:3200]

    period = draw.integer(24, 90)
    voice = buzz(3200, period) / period**2 - 1 / 3
    offset = floor * draw.integer(-1, 1)
    return np.round(noise(3200, number) * (floor + envelope()) / 100 + voice * envelope() + offset)
