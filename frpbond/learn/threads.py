"""One BLAS thread for the length of a fit.

A fit is thousands of small matrix products, which cost more to hand to other threads than to do. Worse,
NumPy and SciPy each bring an OpenBLAS, whose idle threads spin while the other's work. Neither offers a
way to set the number, so OpenBLAS's own function is called. Any other BLAS is left as it is.
"""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib import import_module
from itertools import product
from pathlib import Path
from typing import Any

NUMPY, SCIPY = "numpy.linalg._umath_linalg", "scipy.linalg._flapack"  # extensions that link to a BLAS


@contextmanager
def one_blas_thread(extension: str = NUMPY) -> Iterator[None]:
    """Also a decorator. The number belongs to the whole process, so whoever lowers it puts it back."""
    controls = _controls(extension)
    threads = controls[0]() if controls else 1
    if threads > 1:
        controls[1](1)
    try:
        yield
    finally:
        if threads > 1:
            controls[1](threads)


@cache
def _controls(extension: str) -> tuple[Any, ...]:
    """The functions that get and set the number of threads of an extension's OpenBLAS, if it has one."""
    with suppress(ImportError, OSError):
        file = Path(str(import_module(extension).__file__))
        # Windows does not look for a symbol in the libraries that an extension links to.
        bundled = file.parents[2].glob(f"{extension.partition('.')[0]}.libs/*openblas*.dll")
        for library, prefix, suffix in product([file, *bundled], ("scipy_", ""), ("64_", "")):
            names = [f"{prefix}openblas_{verb}_num_threads{suffix}" for verb in ("get", "set")]
            with suppress(AttributeError):
                return tuple(getattr(ctypes.CDLL(str(library)), name) for name in names)
    return ()
