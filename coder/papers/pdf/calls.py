"""The PDFium functions that are called thousands of times a page, made to take plain addresses."""

import ctypes
from collections.abc import Callable
from typing import Any

from pypdfium2 import raw


def _quick(function: Any, result: Any, pointers: int = 0) -> Callable[..., Any]:
    """A function of a handle and an index. Without checked pointer types, a call costs half as much."""
    prototype = ctypes.PYFUNCTYPE(result, ctypes.c_void_p, ctypes.c_int, *[ctypes.c_void_p] * pointers)
    return prototype(address_of(function))


def address_of(pointer: Any) -> int:
    return ctypes.cast(pointer, ctypes.c_void_p).value or 0


unicode_of = _quick(raw.FPDFText_GetUnicode, ctypes.c_uint)
is_hyphen = _quick(raw.FPDFText_IsHyphen, ctypes.c_int)
object_of = _quick(raw.FPDFText_GetTextObject, ctypes.c_ssize_t)
size_of = _quick(raw.FPDFText_GetFontSize, ctypes.c_double)
loose_box = _quick(raw.FPDFText_GetLooseCharBox, ctypes.c_int, 1)
ink_box = _quick(raw.FPDFText_GetCharBox, ctypes.c_int, 4)
matrix_of = _quick(raw.FPDFText_GetMatrix, ctypes.c_int, 1)
origin_of = _quick(raw.FPDFText_GetCharOrigin, ctypes.c_int, 2)
page_object = _quick(raw.FPDFPage_GetObject, ctypes.c_ssize_t)
font_of = ctypes.PYFUNCTYPE(ctypes.c_ssize_t, ctypes.c_void_p)(address_of(raw.FPDFTextObj_GetFont))
