// Package transport settles how array data goes between the ranks of a job.
//
// Between GPUs that is NCCL if all their ranks have it, else MPI straight from their memory if it is reported to be
// CUDA-aware on all, else MPI through pinned memory. A job uses one of these, since NCCL must not overlap CUDA-aware MPI.
// Between a GPU and a CPU device it is always the last. Every rank decides by the same offers, and so they all agree.
package transport
