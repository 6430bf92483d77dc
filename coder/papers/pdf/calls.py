"""The PDFium functions that are called thousands of times a page, without ctypes' checks of their arguments."""

import ctypes
from collections.abc import Callable, Iterator
from itertools import repeat
from typing import Any

from numpy.typing import NDArray
from pypdfium2 import raw


def _quick(function: Any, result: Any) -> Callable[..., Any]:
    """A function of a handle, an index and perhaps pointers. Unchecked, a call costs a third as much."""
    quick = ctypes.PYFUNCTYPE(result)(address_of(function))
    quick.argtypes = None  # type: ignore[assignment]
    return quick


def pointers(rows: NDArray[Any], column: int = 0) -> Iterator[Any]:
    """A pointer into each row of an array, for PDFium to write to."""
    memory = (ctypes.c_char * rows.nbytes).from_buffer(rows.data)
    offsets = range(column * rows.itemsize, rows.nbytes, rows.shape[1] * rows.itemsize)
    return map(ctypes.byref, repeat(memory), offsets)


def address_of(pointer: Any) -> int:
    return ctypes.cast(pointer, ctypes.c_void_p).value or 0


unicode_of = _quick(raw.FPDFText_GetUnicode, ctypes.c_uint)
is_hyphen = _quick(raw.FPDFText_IsHyphen, ctypes.c_int)
object_of = _quick(raw.FPDFText_GetTextObject, ctypes.c_ssize_t)
size_of = _quick(raw.FPDFText_GetFontSize, ctypes.c_double)
loose_box = _quick(raw.FPDFText_GetLooseCharBox, ctypes.c_int)
ink_box = _quick(raw.FPDFText_GetCharBox, ctypes.c_int)
matrix_of = _quick(raw.FPDFText_GetMatrix, ctypes.c_int)
origin_of = _quick(raw.FPDFText_GetCharOrigin, ctypes.c_int)
page_object = _quick(raw.FPDFPage_GetObject, ctypes.c_ssize_t)
font_of = ctypes.PYFUNCTYPE(ctypes.c_ssize_t, ctypes.c_void_p)(address_of(raw.FPDFTextObj_GetFont))
