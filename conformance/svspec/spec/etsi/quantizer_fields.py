"""How codebooks travel as arguments."""

from svspec.spec.draw import Draw
from svspec.spec.fields import Values, integers, reals
from svspec.spec.tolerance import within

CODEBOOKS = [
    reals("code_vectors", "N 2", "the code vectors of all codebooks, laid end to end"),
    integers("sizes", "K", "how many of them belong to each codebook, in order; at least 1"),
]
WEIGHTS = reals("weights", "K 2", "w_1 and w_2 for each codebook; positive")
#: For values that are only looked up.
COPIED = within(1e-11, 1e-6)


def draw_codebooks(draw: Draw, count: int) -> Values:
    """Draw ``count`` small codebooks of various sizes."""
    sizes = draw.integers(count, 2, 6)
    return {"code_vectors": draw.reals((int(sizes.sum()), 2), -9, 9), "sizes": sizes}
