import ctypes.util
import importlib.util

import pytest

from tests.support import need


@pytest.fixture
def encoders():
    need(ctypes.util.find_library("bcg729"), "the library libbcg729")
    need(importlib.util.find_spec("av"), "PyAV")
