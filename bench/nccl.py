"""Times xrepl's ranks on GPUs beside NCCL called directly, and beside one process, and prints a Markdown table.

An all-reduce and an all-to-all of float32 run through xrepl and through CuPy's binding of NCCL, with the same launcher and
sizes; so does the passing of one row, which is a stencil's halo. A five-point stencil runs on two ranks, and on two devices of one
process; so does one that needs no halo. A figure is the median of five runs of several calls, after one that warms up.
It needs CuPy and mpi4py.
"""
import argparse
import os
import pathlib
import shlex
import statistics
import subprocess
import sys
import time

HERE = pathlib.Path(__file__).resolve().parent
RUNS, REPEATS = 5, 5


def direct(mib, side):
    """Is one rank of the job that calls NCCL itself."""
    import cupy
    from cupy.cuda import nccl
    from mpi4py import MPI

    world, machine, gpus = MPI.COMM_WORLD, MPI.COMM_WORLD.Split_type(MPI.COMM_TYPE_SHARED), cupy.cuda.runtime.getDeviceCount()
    if machine.size > gpus:  # as xrepl does: NCCL takes ranks that share a GPU only for different hosts
        os.environ.setdefault("NCCL_HOSTID", f"rank-{world.rank}")
        if machine.size == world.size:
            os.environ.setdefault("NCCL_SOCKET_IFNAME", "lo")
    cupy.cuda.Device(machine.rank * gpus // machine.size).use()
    comm = nccl.NcclCommunicator(world.size, world.bcast(nccl.get_unique_id() if world.rank == 0 else None), world.rank)
    stream, a = cupy.cuda.Stream(non_blocking=True), cupy.ones(mib << 18, "float32")
    out, part = cupy.empty_like(a), a.size // world.size

    def all_reduce():
        comm.allReduce(a.data.ptr, out.data.ptr, a.size, nccl.NCCL_FLOAT32, nccl.NCCL_SUM, stream.ptr)

    def all_to_all():
        nccl.groupStart()
        for peer in range(world.size):
            comm.send(a.data.ptr + 4 * part * peer, part, nccl.NCCL_FLOAT32, peer, stream.ptr)
            comm.recv(out.data.ptr + 4 * part * peer, part, nccl.NCCL_FLOAT32, peer, stream.ptr)
        nccl.groupEnd()

    def halos():
        nccl.groupStart()
        comm.send(a.data.ptr, side, nccl.NCCL_FLOAT32, (world.rank + 1) % world.size, stream.ptr)
        comm.recv(out.data.ptr, side, nccl.NCCL_FLOAT32, (world.rank - 1) % world.size, stream.ptr)
        nccl.groupEnd()

    def settle():
        cupy.cuda.Device().synchronize()
        world.Barrier()
        return time.perf_counter()

    for name, work, want in ("all-reduce", all_reduce, world.size), ("all-to-all", all_to_all, 1), ("halos", halos, 1):
        times = []
        for _ in range(RUNS + 1):
            start = settle()
            for _ in range(REPEATS):
                work()
            times.append((settle() - start) / REPEATS)
        assert (out[:part * world.size] == want).all()
        if world.rank == 0:
            print(name, statistics.median(times[1:]))
    comm.destroy()


def seconds(command, **environment):
    output = subprocess.run(command, env=os.environ | environment, check=True, stdout=subprocess.PIPE, text=True).stdout
    return {words[0]: float(words[1]) for words in map(str.split, output.splitlines()) if len(words) == 2}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("xrepl", help="the binary")
    parser.add_argument("--mpi", default="mpirun --bind-to none", help="the launcher, without a number of ranks")
    parser.add_argument("--ranks", type=int, default=2, help="of the collectives")
    parser.add_argument("--mib", type=int, default=64, help="of each rank's buffer")
    parser.add_argument("--side", type=int, default=32768, help="of the stencil's square")
    parser.add_argument("--direct", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.direct:
        return direct(args.mib, args.side)

    def xrepl(work, flags, transport=""):
        return seconds([args.xrepl, "run", *flags, HERE / "nccl.xrepl", f"-mib={args.mib}", f"-side={args.side}", work], XREPL_TRANSPORT=transport)

    def job(ranks):
        return ["--devices=gpu:1", f"--mpi={args.mpi} -n {ranks}"]

    def rows(work, ranks, peer, theirs):
        for transport in "nccl", "staged-mpi":
            for name, ours in xrepl(work, job(ranks), transport).items():
                print(f"| {name} | {transport} | {1e3 * ours:.2f} ms | {peer} | {1e3 * theirs[name]:.2f} ms | {theirs[name] / ours:.0%} |", flush=True)

    print("| Work | Route | xrepl's ranks | Beside | Its time | Share of its speed |\n|---|---|---|---|---|---|")
    rows("collectives", args.ranks, "NCCL", seconds([*shlex.split(args.mpi), "-n", str(args.ranks), sys.executable, __file__, *sys.argv[1:], "--direct"]))
    rows("stencil", 2, "one process", xrepl("stencil", ["--devices=gpu:2"]))


if __name__ == "__main__":
    main()
