"""Tell what kind of corpus a path holds, and open it."""

import os
from pathlib import Path

from svspec.errors import InputError
from svspec.experiments.corpora.corpus import Corpus
from svspec.experiments.corpora.htimit import find_htimit
from svspec.experiments.corpora.librispeech import find_librispeech
from svspec.experiments.corpora.manifest import find_manifest
from svspec.experiments.corpora.roles import Found, as_corpus, listed_roles
from svspec.experiments.corpora.synthetic import find_synthetic


def open_corpus(
    path: Path | None = None,
    *,
    customer_list: Path | None = None,
    impostor_list: Path | None = None,
) -> Corpus:
    """Open an HTIMIT or LibriSpeech folder, a manifest, or without a path the built-in corpus.

    The two lists are files of speaker ids, which replace the default choice of speakers.
    """
    if (customer_list is None) != (impostor_list is None):
        raise InputError("give both lists of speakers, the customers and the impostors, or neither")
    found = find_synthetic() if path is None else _find(Path(path))
    if customer_list and impostor_list:
        found.roles = listed_roles(found, Path(customer_list), Path(impostor_list))
    return as_corpus(found, path)


def _find(path: Path) -> Found:
    if path.is_file():
        return find_manifest(path)
    if not path.is_dir():
        raise InputError(f"{path}: there is no such file or folder")
    folder = path.resolve()
    # Large corpora are often put together from links. Hidden files are an operating system's own.
    files = sorted(
        Path(place, name)
        for place, _, names in os.walk(folder, followlinks=True)
        for name in names
        if not name.startswith(".")
    )
    for find in (find_librispeech, find_htimit):
        found = find(folder, files)
        if found.speakers or found.skipped:
            return found
    raise InputError(
        f"{path}: holds neither HTIMIT nor LibriSpeech; "
        "list other audio in a CSV file with the columns path, speaker and sex"
    )
