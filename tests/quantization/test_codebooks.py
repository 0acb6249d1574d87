"""The codebook file, and the substitutes."""

import json

import numpy as np
import pytest

from svspec.errors import InputError
from svspec.experiments.corpora import open_corpus
from svspec.formats.codebooks import SUBSTITUTES, read_codebooks, substitute_codebooks
from svspec_ref.dsr import quantizer
from tools import train_codebooks


@pytest.fixture
def document():
    return json.loads((SUBSTITUTES / "paper.json").read_text())


def saved(document, folder, **options):
    (folder / "own.json").write_text(json.dumps(document, indent=3), **options)
    return folder / "own.json"


@pytest.mark.parametrize("name", train_codebooks.FILES)
def test_each_substitute_is_labelled_and_fits_unseen_speakers(name):
    kind, sizes = train_codebooks.FILES[name]
    codebooks, corpus = substitute_codebooks(name), open_corpus()
    assert "substitute" in codebooks.label and codebooks.features == kind
    assert [len(np.unique(book, axis=0)) for book in codebooks.books] == list(sizes)

    audio = [corpus.audio(speaker.test[0]) for speaker in corpus.customers[:4]]
    features = np.vstack([train_codebooks.FRONT_ENDS[kind](each) for each in audio])
    features = features[:, : 2 * len(sizes)]
    indices = quantizer.encode(features, codebooks.books, codebooks.weights)
    error = features - quantizer.decode(indices, codebooks.books)
    # The best 32 points for a two-dimensional Gaussian leave about a quarter of its deviation.
    assert (error.std(axis=0) < 0.4 * features.std(axis=0)).all()


def test_no_speaker_of_the_built_in_corpus_trains_a_codebook():
    corpus = open_corpus()
    taken = {speaker.id for speaker in corpus.customers + corpus.impostors}
    assert taken.isdisjoint(speaker.id for speaker in train_codebooks.training_speakers())


def test_the_training_command_writes_files_that_can_be_read(tmp_path):
    train_codebooks.write_all(tmp_path, train_codebooks.training_speakers()[:1])
    for name, (_, sizes) in train_codebooks.FILES.items():
        codebooks = read_codebooks(tmp_path / f"{name}.json")
        assert codebooks.substitute and tuple(codebooks.sizes) == sizes


def test_the_hash_follows_the_numbers_and_not_the_text(document, tmp_path):
    shipped = substitute_codebooks("paper")
    document["description"] = "renamed"
    read_codebooks(saved(document, tmp_path, encoding="utf-8-sig", newline="\r\n")).require_digest(
        shipped.digest
    )
    for key, value in [("weights", [1, 2]), ("vectors", document["codebooks"][5]["vectors"][::-1])]:
        changed = {**document["codebooks"][5], key: value}
        other = document | {"codebooks": [*document["codebooks"][:5], changed]}
        with pytest.raises(InputError, match=f"trained with codebooks {shipped.digest[:12]}"):
            read_codebooks(saved(other, tmp_path)).require_digest(shipped.digest)


def test_weights_and_thresholds_may_be_left_out(document, tmp_path):
    document["codebooks"] = [{"vectors": book["vectors"]} for book in document["codebooks"]]
    codebooks = read_codebooks(saved(document, tmp_path))
    assert (codebooks.weights == 1).all() and np.isinf(codebooks.thresholds).all()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2, "new": 1}, "version 2"),
        ({"format": "other"}, "format"),
        ({"features": "mfcc"}, "features"),
        ({"codebooks": [{"vectors": [[1, 2]]}]}, ">= 6"),
        ({"codebooks": [{"vectors": [[1, 2, 3]]}] * 6}, r"codebooks\[0\].vectors\[0\]"),
        ({"codebooks": [{"vectors": [[1, float("nan")]]}] * 6}, "malformed"),
        ({"codebooks": [{"vectors": [[1, 2]], "weights": [1, 0]}] * 6}, "weights"),
        ({"codebooks": [{"vectors": [[1, 2]], "wieghts": [1, 2]}] * 6}, "wieghts"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(change, cause, document, tmp_path):
    with pytest.raises(InputError, match=f"own.json.*{cause}"):
        read_codebooks(saved(document | change, tmp_path))
