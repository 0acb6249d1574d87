"""``svspec encode``."""

import json
from pathlib import Path
from typing import Annotated

import typer

from svspec.cli import options
from svspec.errors import InputError
from svspec.experiments.stream_codecs import CODECS, Settings
from svspec.text import one_line


def command(
    audio: Annotated[Path, typer.Argument(metavar="AUDIO", help="A WAV, FLAC or SPHERE file.")],
    codec: Annotated[str, typer.Option(help=f"One of {', '.join(CODECS)}.")],
    out: Annotated[Path, typer.Option("--out", "-o", help="The stream file to write.")],
    codebook: options.Codebook = None,
    channel: options.Channel = None,
    encoder: options.Encoder = None,
    as_json: options.Json = False,
) -> None:
    """Turn audio into the bit-stream that a terminal would send."""
    from svspec.formats.atomic import replacing
    from svspec.formats.audio import looks_like_audio, read_audio

    if codec not in CODECS:
        raise InputError(f"there is no codec {codec!r}; choose one of {', '.join(CODECS)}")
    if out.is_dir():
        raise InputError(f"{out} is a folder; name the stream file to write")
    if looks_like_audio(out) or (codebook and out.resolve() == codebook.resolve()):
        raise InputError(f"{out} names audio or the codebook file; give the stream its own name")
    try:
        encoded = CODECS[codec](read_audio(audio, channel), Settings(codebook, encoder, out.suffix))
    except ValueError as error:
        raise InputError(f"{audio}: {error}") from error
    with replacing(out) as scratch:
        scratch.write_bytes(encoded.content)

    size = len(encoded.content)
    if as_json:
        record = {"format": 1, "codec": codec, "output": str(out), "bytes": size}
        print(json.dumps(record | {"made_with": encoded.made_with}))
    else:
        print(one_line(f"Wrote {size} bytes to {out} with {encoded.made_with}"))
