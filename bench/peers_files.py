"""Times NumPy on the files that files.go has left in a folder, by the same method. Usage: peers_files.py FOLDER"""

import os
import sys
import time

import numpy


def timed(name, load):
    path = os.path.join(sys.argv[1], name)
    numpy.ones(os.path.getsize(path))  # as warm does in files.go
    arrays, times = [load(path)], []
    for _ in range(5):
        start = time.perf_counter()
        arrays.append(load(path))
        times.append(time.perf_counter() - start)
    print(f"{'numpy':14}{'load ' + name:26}{sorted(times)[2] * 1e3:10.4f} ms")


timed("random.npy", numpy.load)
timed("random.npz", lambda path: dict(numpy.load(path)))
for table in "17-digits.csv", "4-digits.csv", "integers.csv":
    timed(table, lambda path: numpy.loadtxt(path, delimiter=","))
