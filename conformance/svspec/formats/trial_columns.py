"""Tell which column of a score list or a key holds what, from its header or from its cells."""

import re
from dataclasses import replace

import numpy as np

from svspec.formats.table import Column, Table, shared_codes
from svspec.formats.table_reader import Headings
from svspec_ref.arrays import Flags

#: "enrol" and "test" name a model and a recording, "claimed" and "tested" their speakers.
TRIAL_HEADINGS: Headings = {
    "enrol": (
        *("enroll", "enrolment", "enrollment", "enrol id", "enroll id", "model", "model id"),
        *("bio_ref_template_id", "utt1", "file1", "path1"),
    ),
    "test": (
        *("test id", "segment", "segment id", "utterance", "utt", "probe"),
        *("probe_template_id", "utt2", "file2", "path2"),
    ),
    "side": (),
    "claimed": (
        "claimed id",
        "speaker",
        "spk",
        "speaker id",
        "enrol speaker",
        "bio_ref_subject_id",
    ),
    "tested": ("real id", "test speaker", "probe_subject_id"),
    "score": ("scores", "llr", "similarity"),
    "label": ("labels", "target", "target type", "is target", "key", "class"),
}

_TARGET_WORDS = ("target", "tgt", "genuine", "client", "true", "yes")
_IMPOSTOR_WORDS = (
    *("nontarget", "non-target", "non_target", "non target"),
    *("imp", "impostor", "imposter", "false", "no"),
)
#: A key's label for a trial that must have a score, but counts toward no error rate.
IGNORED = "ignore"
_DIGITS = ("1", "0", "-1")
#: A label as NumPy and MATLAB write it among scores, such as 1.000000e+00.
_DIGIT = r"^\s*\+?(-?[01])(?:[.,]0*)?(?:[eE][-+]?0+)?\s*$"

# The lists without a header, most specific first: the kind of each column, and its name.
_SCORE_LISTS = {
    "number word": "score label",  # Kaldi's compute-eer
    "word number": "label score",
    "digit number": "label score",  # Bob
    "number digit": "score label",
    "any any number word": "enrol test score label",
    "any any word number": "enrol test label score",
    "word any any number": "label enrol test score",
    "any any number digit": "enrol test score label",
    "digit any any number": "label enrol test score",  # a VoxCeleb list with scores added
    "any any digit number": "enrol test label score",
    "any any any number": "claimed tested test score",  # Bob
    "any any any any number": "claimed enrol tested test score",  # Bob
    "any any decimal": "enrol test score",  # Kaldi
    "decimal any any": "score enrol test",
    "any any number": "enrol test score",
}
_KEY_LISTS = {
    "any any word": "enrol test label",  # Kaldi
    "word any any": "label enrol test",
    "digit any any": "label enrol test",  # VoxCeleb
    "any any digit": "enrol test label",
}
_EITHER_WAY_ROUND = ("digit digit", "digit any digit")
_SAMPLE_ROWS = 200


def name_columns(table: Table, *, is_key: bool) -> Table:
    """Give the columns of a score list or a key the names in ``TRIAL_HEADINGS``."""
    columns = dict(table.columns) if table.has_header else _columns_of_list(table, is_key)
    if "enrol" not in columns and "claimed" in columns:
        columns["enrol"] = columns["claimed"]
    return replace(table, columns=columns)


def target_flags(table: Table, *, is_key: bool = False) -> Flags | None:
    """Flag the target trials, or return None if the table does not say which they are."""
    if "label" in table:
        label = _plain(table.columns["label"])
        is_target = label.is_in((*_TARGET_WORDS, "1"))
        is_impostor = label.is_in((*_IMPOSTOR_WORDS, "0", "-1"))
        known = is_target | is_impostor | (is_key and label.is_in([IGNORED]))
        table.refuse(~known, "label", "is not target, nontarget, 1, 0 or -1")
        if label.is_in(["0"]).any():
            table.refuse(label.is_in(["-1"]), "label", "is a third class beside 1 and 0")
        return is_target
    if "claimed" in table and "tested" in table:
        return _equal(table.labels("claimed"), table.labels("tested"))
    return None


def _columns_of_list(table: Table, is_key: bool) -> dict[str, Column]:
    columns = list(table.columns.values())
    kinds = [_kinds(column) for column in columns]
    if len(columns) == 4 and "digit" not in kinds[3] and "word" not in set().union(*kinds):
        # Where ids are numbers, Bob's form and those with a label can look alike.
        readings = [_plain(columns[at]).is_in(["1"]) for at in (0, 2) if "digit" in kinds[at]]
        if readings and (same := _equal(*columns[:2])).any():
            readings.append(same)
        if any((reading != readings[0]).any() for reading in readings):
            raise table.error(0, "a column of 0 and 1 could hold labels or ids; add a header line")

    def fits(pattern: str) -> bool:
        wanted = pattern.split()
        return len(wanted) == len(kinds) and all(map(set.__contains__, kinds, wanted))

    if (is_key or len(columns) == 2) and any(map(fits, _EITHER_WAY_ROUND)):
        raise table.error(0, "the first or the last column could be the label; add a header line")
    for pattern, names in (_KEY_LISTS if is_key else _SCORE_LISTS).items():
        if fits(pattern):
            return dict(zip(names.split(), columns, strict=True))

    expected = (
        'a key; expected "enrol test target|nontarget", "1|0 enrol test"'
        if is_key
        else 'a score list; expected "enrol test score", "score target|nontarget"'
    )
    raise table.error(0, f"not the start of {expected} or a header that names the columns")


def _plain(column: Column) -> Column:
    return Column(column.values.str.replace(_DIGIT, "$1"), column.codes)


def _kinds(column: Column) -> set[str]:
    """Return what a column could be. Most of its rows decide, so a bad row is named later."""
    sample = column.take(np.arange(min(len(column.codes), _SAMPLE_ROWS)))
    texts = [sample[row].lower() for row in range(len(sample.codes))]

    def share(pattern: str) -> float:
        return float(np.mean([bool(re.fullmatch(pattern, text)) for text in texts]))

    number = r"[-+−]?((\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?|inf|infinity|nan)"
    tests = {
        "any": True,
        "word": share("|".join((*_TARGET_WORDS, *_IMPOSTOR_WORDS))) >= 0.5,
        "number": share(number) >= 0.5,
        "decimal": share(number) >= 0.5 and share(r".*[.,].*") > 0,
        "digit": share(_DIGIT) > 0.7 and _plain(column).is_in(_DIGITS).mean() > 0.7,
    }
    return {kind for kind, holds in tests.items() if holds}


def _equal(first: Column, second: Column) -> Flags:
    codes, _ = shared_codes([first, second])
    return np.asarray(codes[0] == codes[1])
