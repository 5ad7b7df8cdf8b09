"""Recognising the MPI fault that breaks SST on several ranks."""

from __future__ import annotations

import ctypes

FAULT = (
    "this MPI compares unsigned 64-bit values as signed in MPI_MIN, as Debian 12's MPICH 4.0.2 "
    "does, which breaks SST on several ranks; build SST with another, such as MPICH 4.3"
)
# Handles are plain integers in MPICH and the libraries that share its ABI.
_MPICH_UINT64 = 0x4C00083E
_MPICH_MIN = 0x58000002


def is_faulty(library: ctypes.CDLL) -> bool:
    """`library` has been initialised, or has no MPI in it. No other rank takes part."""
    if not hasattr(library, "MPI_Get_library_version"):
        return False
    version = ctypes.create_string_buffer(1 << 16)
    library.MPI_Get_library_version(version, ctypes.byref(ctypes.c_int()))
    if not version.value.startswith(b"MPICH"):
        return False
    small, least = ctypes.c_uint64(1), ctypes.c_uint64(2**64 - 1)
    library.MPI_Reduce_local(ctypes.byref(small), ctypes.byref(least), 1, _MPICH_UINT64, _MPICH_MIN)
    return least.value != small.value
