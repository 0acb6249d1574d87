"""Input past a limit is refused with a message, before it takes much memory."""

import tracemalloc

import pytest

from svspec.candidates import protocol
from svspec.errors import InputError
from svspec.formats.candidate_file import read_expected_failures
from svspec.formats.codebooks import read_codebooks
from svspec.formats.json_arrays import decode_array


@pytest.mark.parametrize(
    ("reader", "text"),
    [
        (read_codebooks, '{"x":' + "[" * 100_000),
        (read_expected_failures, "a = " + "[" * 100_000),
        (read_expected_failures, "a = " + "1" * 10_000),
    ],
    ids=["nested codebook", "nested TOML", "long number in TOML"],
)
def test_a_file_that_exhausts_its_parser_is_named(tmp_path, reader, text):
    (tmp_path / "odd").write_text(text)
    with pytest.raises(InputError, match="odd"):
        reader(tmp_path / "odd")


@pytest.mark.parametrize(
    "value",
    [
        [0] * 10_000 + ["x" * 1000],
        {"shape": [2**20, 2**20], "data": [0]},
        {"shape": [2**20, 2**20], "file": "a.f64"},
        {"shape": [2**14, 2**14], "file": "a.f64"},
    ],
    ids=["a long text among numbers", "inline", "past the limit", "more than its file holds"],
)
def test_an_array_is_refused_before_room_is_made_for_it(tmp_path, value):
    (tmp_path / "a.f64").write_bytes(bytes(8))
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match=r"regular|hold|limit"):
            protocol.unpack(value, tmp_path)
        assert tracemalloc.get_traced_memory()[1] < 2**20
    finally:
        tracemalloc.stop()


def test_only_numbers_written_as_integers_become_integers():
    kinds = [decode_array(value).dtype.kind for value in (1, [[1], [2]], [1, 2.0], [], [2**70])]
    assert kinds == ["i", "i", "f", "f", "f"]
