"""DSR stream files: the terminal's side from audio, and the server's side back to features."""

from pathlib import Path

import numpy as np

from svspec.errors import InputError
from svspec.formats.codebooks import Codebooks, substitute_codebooks
from svspec_ref.arrays import Reals
from svspec_ref.dsr import quantizer, stream
from svspec_ref.dsr.concealment import Decoded, receive
from svspec_ref.dsr.front_end import es201108, es202050


def encode_dsr(samples: Reals, standard: str, codebooks: Codebooks | None = None) -> bytes:
    """Return the stream of ``es202050`` (with equalization) or ``es201108`` for 8 kHz samples.

    Without ``codebooks`` it uses the substitutes. Too few samples raise ``ValueError``.
    """
    codebooks = codebooks_for(standard, codebooks)
    if standard == "es202050":
        features, speech = es202050(samples)
    else:
        features = es201108(samples)
        speech = np.zeros(len(features), dtype=bool)
    indices = quantizer.encode(features, codebooks.books, codebooks.weights)
    return stream.pack(indices, speech, standard)


def read_dsr(path: Path | str, codebooks: Codebooks | None = None) -> tuple[Decoded, Codebooks]:
    """Return a stream file's quantized features, and the codebooks that decoded them.

    A stream names its front end but not its codebooks. Without any, the substitutes are used.
    """
    content = Path(path).read_bytes()
    try:
        codebooks = codebooks_for(stream.unpack(content).standard, codebooks)
        return receive(content, codebooks.books, codebooks.thresholds), codebooks
    except ValueError as error:
        raise InputError(f"{path}: cannot be read as a DSR stream: {error}") from error


def codebooks_for(standard: str, chosen: Codebooks | None) -> Codebooks:
    """Return the ``chosen`` codebooks, or without any the substitutes. Refuse unsuitable ones."""
    if standard not in stream.STANDARDS:
        raise InputError(f"there is no standard {standard!r}: choose from {stream.STANDARDS}")
    codebooks = chosen or substitute_codebooks(standard)
    if codebooks.features != standard:
        raise InputError(f"{codebooks.label} is for {codebooks.features} features, not {standard}")
    if (sizes := tuple(codebooks.sizes.tolist())) != quantizer.SIZES[standard]:
        needed = quantizer.SIZES[standard]
        raise InputError(f"{codebooks.label} has the sizes {sizes}; {standard} needs {needed}")
    return codebooks
