#!/usr/bin/env python3
"""Usage: hold-clock.py COMMAND [ARGUMENT]...

Runs a command while an idle CUDA context keeps an NVIDIA card at full clock. Under light Vulkan
load, an H100 otherwise falls from 1980 to 345 MHz within seconds, and times grow by 2 to 5 times.
"""

import ctypes
import subprocess
import sys

if len(sys.argv) < 2:
    sys.exit(__doc__)
try:
    cuda = ctypes.CDLL("libcuda.so.1")
except OSError as error:
    sys.exit(f"cannot hold the clock: {error}")
if cuda.cuInit(0) or cuda.cuDevicePrimaryCtxRetain(ctypes.byref(ctypes.c_void_p()), 0):
    sys.exit("cannot hold the clock: no CUDA device")
sys.exit(subprocess.call(sys.argv[1:]))
