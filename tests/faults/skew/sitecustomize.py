"""Sets a worker's wall clock apart from the database's, by the seconds that the campaign writes to a file."""

import mmap
import os
import time

with open(os.environ["CLOCK_SKEW_FILE"], "rb") as file:
    skew = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)).cast("q")

true_time, true_time_ns = time.time, time.time_ns
time.time = lambda: true_time() + skew[0]
time.time_ns = lambda: true_time_ns() + skew[0] * 10**9
