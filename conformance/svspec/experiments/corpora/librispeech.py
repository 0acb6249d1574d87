"""A LibriSpeech folder: the whole corpus, or one part of it such as test-clean."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from svspec.errors import InputError
from svspec.experiments.corpora.corpus import Sex
from svspec.experiments.corpora.handsets import CLEAN
from svspec.experiments.corpora.recorded import Recorded, add_speaker
from svspec.experiments.corpora.roles import Found

_FILE_NAME = re.compile(r"(\d+)-\d+-\d+\.(?:flac|wav)", re.IGNORECASE)


def find_librispeech(folder: Path, files: Sequence[Path]) -> Found:
    """Take each speaker's first ten files in order of name."""
    said: dict[str, dict[str, Recorded]] = defaultdict(dict)
    for path in files:
        if name := _FILE_NAME.fullmatch(path.name):
            # A second copy of a file, in another format or folder, is the same utterance.
            said[name[1]].setdefault(path.stem, Recorded(path.stem, ((CLEAN, str(path)),)))

    found = Found("librispeech")
    sexes = _read_sexes(folder) if said else {}
    for speaker, utterances in said.items():
        if speaker in sexes:
            add_speaker(found, speaker, sexes[speaker], (utterances[n] for n in sorted(utterances)))
        else:
            found.skipped[speaker] = "is not in SPEAKERS.TXT"
    return found


def _read_sexes(folder: Path) -> dict[str, Sex]:
    for path in (
        place / "SPEAKERS.TXT" for place in (folder, folder.parent, folder / "LibriSpeech")
    ):
        if path.is_file():
            text = path.read_text(encoding="utf-8-sig", errors="replace")
            rows = re.findall(r"^ *(\d+) *\| *([FM]) *\|", text, re.MULTILINE)
            return {speaker: "female" if letter == "F" else "male" for speaker, letter in rows}
    raise InputError(f"{folder}: LibriSpeech's SPEAKERS.TXT is neither here nor one folder up")
