"""The last rank of the clique of member.xrepl, as the manual says that a foreign member is written."""
import ctypes
import os
import pathlib
import time

import cupy
from cupy.cuda import nccl

while not os.path.exists("id"):
    time.sleep(0.01)
data = pathlib.Path("id").read_bytes()
comm = nccl.NcclCommunicator(3, data if isinstance(nccl.get_unique_id(), bytes) else tuple(memoryview(data).cast("b")), 2)
stream = cupy.cuda.get_current_stream().ptr
F32, U8, SUM = nccl.NCCL_FLOAT32, nccl.NCCL_UINT8, nccl.NCCL_SUM
a = cupy.arange(3, dtype="float32") + 20
total, gathered, part, dealt = (cupy.empty(n, "float32") for n in (3, 9, 1, 3))
comm.allReduce(a.data.ptr, total.data.ptr, 3, F32, SUM, stream)
comm.allGather(a.data.ptr, gathered.data.ptr, 3, F32, stream)
comm.reduceScatter(a.data.ptr, part.data.ptr, 1, F32, SUM, stream)
comm.broadcast(a.data.ptr, a.data.ptr, 3, F32, 2, stream)
nccl.groupStart()
for peer in range(3):
    comm.send(a[peer:].data.ptr, 1, F32, peer, stream)
    comm.recv(dealt[peer:].data.ptr, 1, F32, peer, stream)
nccl.groupEnd()
print(total, gathered, part, dealt)

half, long, token = a.astype("float16"), a.astype("int64"), cupy.zeros(1, "uint8")
comm.allReduce(half.data.ptr, half.data.ptr, 3, nccl.NCCL_FLOAT16, SUM, stream)
comm.reduce(long.data.ptr, long.data.ptr, 3, nccl.NCCL_INT64, nccl.NCCL_MAX, 1, stream)
cupy.cuda.Device().synchronize()
a[1] = float("nan")
comm.allGather(a.data.ptr, gathered.data.ptr, 3, F32, stream)  # a maximum of floats
comm.allReduce(token.data.ptr, token.data.ptr, 1, U8, SUM, stream)  # a barrier


def shift(array):
    arrived = cupy.empty_like(array)
    nccl.groupStart()
    comm.send(array.data.ptr, array.nbytes, U8, 0, stream)
    comm.recv(arrived.data.ptr, array.nbytes, U8, 1, stream)
    nccl.groupEnd()
    return arrived


header = shift(cupy.array(list(b"float32 3".ljust(1024, b"\0")), "uint8"))
print(header.get().tobytes().rstrip(b"\0").decode(), shift(a).get())
no_color = -1  # not every CuPy binds this call
assert ctypes.CDLL("libnccl.so.2").ncclCommSplit(ctypes.c_void_p(comm.comm), no_color, 0, ctypes.byref(ctypes.c_void_p()), None) == 0
comm.destroy()
