"""A whole foreign system, which knows nothing of svspec: python foreign_system.py TASK > scores.

It scores a claim by the distance between two long-term spectra, so it errs often.
"""

import sys
import wave
from pathlib import Path

import numpy as np


def pairs(path):
    return [line.split(maxsplit=1) for line in path.read_text(encoding="utf-8").splitlines()]


def spectrum(path):
    with wave.open(str(path)) as file:
        samples = np.frombuffer(file.readframes(file.getnframes()), "<i2")
    frames = samples[: len(samples) // 128 * 128].reshape(-1, 128) * np.hanning(128)
    levels = np.log(np.abs(np.fft.rfft(frames)) + 1).mean(axis=0)
    return levels - levels.mean()


def main(task):
    lists = pairs(task / "enrol" / "wav.scp") + pairs(task / "test" / "wav.scp")
    spectra = {name: spectrum(task / path) for name, path in lists}
    models = {
        customer: np.mean([spectra[name] for name in names.split()], axis=0)
        for customer, names in pairs(task / "enrol" / "spk2utt")
    }
    for customer, test in pairs(task / "trials"):
        print(customer, test, -np.linalg.norm(spectra[test] - models[customer]))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
