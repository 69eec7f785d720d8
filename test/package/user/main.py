"""Sums each pixel and its two neighbours through ctypes. The argument is the library."""

import ctypes
import sys
from ctypes import byref, c_double, c_int, c_size_t, c_uint8, c_void_p, sizeof

cvgpu = ctypes.CDLL(sys.argv[1])
cvgpu.cvg_last_error.restype = ctypes.c_char_p


def call(name, *arguments):
    if getattr(cvgpu, name)(*arguments):
        sys.exit(cvgpu.cvg_last_error().decode())


# Nothing here reads a field, so words of the right number stand for the structs.
params, kernel, mat = (c_size_t * 10)(), (c_size_t * 12)(), (c_size_t * 8)()
taps, pixels, handle = (c_double * 3)(1, 1, 1), (c_uint8 * 4)(1, 2, 4, 8), c_void_p()
call("cvg_filter_params_init", params, c_size_t(sizeof(params)), c_int(0), c_int(1))
call("cvg_kernel_init_2d", kernel, c_size_t(sizeof(kernel)), taps, 3, 1)
call("cvg_filter_create", params, kernel, 1, byref(handle))
call("cvg_mat_wrap", pixels, c_size_t(0), 1, 4, 0, 1, 0, mat)
call("cvg_filter_apply", handle, mat, mat, None)
cvgpu.cvg_filter_destroy(handle)
print(*pixels)
