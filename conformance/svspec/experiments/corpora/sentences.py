"""A random sentence, as the movements that speak it."""

from dataclasses import dataclass

import numpy as np

from svspec.experiments.corpora.phones import CONSONANTS, PHONES, STOPS, VOWELS
from svspec.experiments.corpora.signals import RATE
from svspec.experiments.corpora.voices import Voice, factor
from svspec_ref.arrays import Reals

#: Samples from one value of a track to the next: 5 ms.
STEP = 40
_FOURTH_FORMANT = 3400
_TARGETS = np.array(list(PHONES.values()))
_ROW = {name: row for row, name in enumerate(PHONES)}


@dataclass(frozen=True)
class Tracks:
    """The controls of the synthesiser, one row a step. The units are those of ``Phone``."""

    formants: Reals
    pitch: Reals
    voicing: Reals
    nasality: Reals
    friction: Reals
    friction_centre: Reals


def choose_phones(voice: Voice, random: np.random.RandomState) -> list[str]:
    """Return about 3 s of syllables between two pauses, with now and then a pause inside."""
    vowels, consonants = list(VOWELS), list(CONSONANTS)
    phones, seconds = ["pause"], 2.7 * factor(random, 0.1) / voice.slowness
    while seconds > 0:
        onset, vowel, coda, has_onset, has_coda, has_pause = random.random_sample(6)
        syllable = [consonants[int(onset * len(consonants))]] if has_onset < 0.85 else []
        syllable += [vowels[int(vowel * len(vowels))]]
        syllable += [consonants[int(coda * len(consonants))]] if has_coda < 0.4 else []
        syllable += ["pause"] if has_pause < 0.05 else []
        for name in syllable:
            sounds = ["closure", name] if name in STOPS else [name]
            phones += sounds
            seconds -= sum(PHONES[sound].seconds for sound in sounds)
    return [*phones, "pause"]


def articulate(voice: Voice, random: np.random.RandomState) -> Tracks:
    """Choose a sentence and move through its targets, none of which is hit exactly."""
    rows = [_ROW[name] for name in choose_phones(voice, random)]
    count = len(rows)
    f1, f2, f3, seconds, voicing, nasality, friction, friction_centre = _TARGETS[rows].T

    # A stressed sound is longer, louder and higher. A weak one falls short of its target.
    stress = random.random_sample(count)
    seconds = seconds * voice.slowness * (0.7 + 0.6 * stress)
    loudness = (0.6 + 0.8 * stress) * random.lognormal(0, 0.15, count)
    targets = np.column_stack([f1, f2, f3, np.full(count, _FOURTH_FORMANT)])
    neutral = np.array([*PHONES["schwa"][:3], _FOURTH_FORMANT])
    targets += 0.3 * (1 - stress[:, None]) * (neutral - targets)
    targets *= voice.tract * voice.accent[rows] * random.lognormal(0, 0.03, (count, 4))

    ends = np.cumsum(seconds)
    times = np.arange(int(ends[-1] * RATE / STEP)) * STEP / RATE

    def track(values: Reals, held: float) -> Reals:
        """Hold each value for a share of its phone, and move in a straight line between."""
        knots = (ends - seconds / 2)[:, None] + seconds[:, None] * [-held / 2, held / 2]
        return np.interp(times, knots.ravel(), np.repeat(values, 2))

    declination = 1.1 - 0.2 * times / ends[-1]
    accents = (0.92 + 0.16 * stress) * random.lognormal(0, 0.04, count)
    jitter = random.lognormal(0, 0.01, len(times))
    shimmer = random.lognormal(0, 0.05, len(times))
    return Tracks(
        formants=np.column_stack([track(formant, 0.3) for formant in targets.T]),
        pitch=voice.pitch * declination * track(accents, 0.1) * jitter,
        voicing=track(voicing * loudness, 0.7) * declination * shimmer,
        nasality=track(nasality, 0.6),
        friction=track(friction * loudness, 0.7),
        friction_centre=track(friction_centre * targets[:, 3] / _FOURTH_FORMANT, 0.9),
    )
