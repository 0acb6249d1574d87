"""The speech on which the experiments run. ``open_corpus`` is the way in."""

from svspec.experiments.corpora.corpus import Corpus, Speaker, Utterance
from svspec.experiments.corpora.handsets import CLEAN
from svspec.experiments.corpora.opening import open_corpus
from svspec.formats.layouts import HANDSETS

__all__ = ["CLEAN", "HANDSETS", "Corpus", "Speaker", "Utterance", "open_corpus"]
