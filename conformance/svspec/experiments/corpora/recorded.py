"""Utterances that lie in files."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
import soundfile

from svspec.experiments.corpora.corpus import ENROLMENT_SENTENCES, TEST_SENTENCES, Sex, Speaker
from svspec.experiments.corpora.roles import Found
from svspec.experiments.corpora.signals import RATE, sixteen_bit
from svspec.formats.audio import read_audio
from svspec_ref.arrays import Reals

#: About the length of a TIMIT sentence.
EXCERPT_SECONDS = 3.2
SHORTEST_SECONDS = 1


@dataclass(frozen=True)
class Recorded:
    """A sentence with one file for each handset."""

    id: str
    #: Pairs of handset and absolute path.
    files: tuple[tuple[str, str], ...]
    #: Whether to use all of a file, and not an excerpt.
    whole: bool = False

    def recording(self, handset: str) -> Reals:
        """Return the samples of one handset's file."""
        samples = np.asarray(read_audio(Path(dict(self.files)[handset])), dtype=np.float64)
        return sixteen_bit(samples if self.whole else excerpt(samples))


def excerpt(samples: Reals) -> Reals:
    """Return 3.2 s, from 0.1 s before the first sample that reaches a tenth of the peak."""
    length, magnitude = round(EXCERPT_SECONDS * RATE), np.abs(samples)
    onset = int(np.argmax(magnitude >= magnitude.max() / 10))
    start = max(min(onset - RATE // 10, len(samples) - length), 0)
    return samples[start : start + length]


def add_speaker(found: Found, speaker: str, sex: Sex, utterances: Iterable[Recorded]) -> None:
    """Enrol on the first 7 that are long enough and test on the next 3, or skip the speaker."""
    needed = ENROLMENT_SENTENCES + TEST_SENTENCES
    said = tuple(islice(filter(_is_long_enough, utterances), needed))
    if len(said) < needed:
        found.skipped[speaker] = (
            f"has {len(said)} of {needed} files of {SHORTEST_SECONDS} s or more"
        )
    else:
        found.speakers.append(
            Speaker(speaker, sex, said[:ENROLMENT_SENTENCES], said[ENROLMENT_SENTENCES:])
        )


def _is_long_enough(utterance: Recorded) -> bool:
    return all(_seconds(path) >= SHORTEST_SECONDS for _, path in utterance.files)


def _seconds(path: str) -> float:
    try:
        return float(soundfile.info(path).duration)
    except (soundfile.LibsndfileError, TypeError):
        # The audio reader knows how to name the cause.
        return len(read_audio(Path(path))) / RATE
