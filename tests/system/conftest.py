import ctypes.util
import json

import pytest
import soundfile

from svspec.experiments.corpora import open_corpus
from svspec.system import enroll
from tests.support import need, svspec


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    """Twelve customers and two impostors on two handsets, which is the quickest to enrol."""
    folder, lines = tmp_path_factory.mktemp("system"), ["path,speaker,sex,handset,role,use"]
    source = open_corpus().subset(12, 2)
    for role, speakers in [("customer", source.customers), ("impostor", source.impostors)]:
        for speaker in speakers:
            for use, said in [("enrol", speaker.enrolment), ("test", speaker.test[:2])]:
                for number, utterance in enumerate(said):
                    for handset, audio in source.audio_by_handset(
                        utterance, ["senh", "el1"]
                    ).items():
                        name = f"{speaker.id}-{use}{number}-{handset}.wav"
                        with (folder / name).open("wb") as file:
                            soundfile.write(file, audio.astype("int16"), 8000, format="WAV")
                        lines.append(f"{name},{speaker.id},{speaker.sex},{handset},{role},{use}")
    (folder / "manifest.csv").write_text("\n".join(lines))
    return folder


@pytest.fixture(scope="session")
def corpus(folder):
    return open_corpus(folder / "manifest.csv")


@pytest.fixture(scope="session")
def dsr_model(corpus):
    return enroll(corpus, "es201108-stream")


@pytest.fixture(scope="session")
def g729_record(folder):
    """What ``svspec enroll --json`` printed."""
    need(ctypes.util.find_library("bcg729"), "libbcg729")
    out = folder / "g729.model"
    run = svspec("enroll", folder / "manifest.csv", "--kind", "g729-c", "-o", out, "--json")
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout)
