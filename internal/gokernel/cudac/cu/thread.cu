// Runs the threads of a Kernel, which says of itself:
//
//   TEAMS    a block runs a team; otherwise each of its threads is one
//   SCRATCH  it uses scratch
//   MEETS    it has scratch or a barrier
//   UNIFORM  unless a check fails, all threads of a team reach the same barriers
//   WORK     roughly the operations of its body, without repeats

namespace go {

// launch.go writes it.
struct Launch {
  long long first, teams;  // fewer than 2^31, unless it is checked
  long long share;         // of each block, if it is checked
  long long league, scratch_bytes, lines;  // of scratch
  Tally* tally;
  const volatile unsigned* halt;
};

// How a thread has come out of its body.
enum Ending {
  RETURNED,
  STOPPED,    // by a fault, its own or a lower thread's, or by a halt
  TEAM_OVER,  // at a barrier, where the whole team has learnt that one has stopped
};

// A barrier for a team whose threads are not in step. None leaves before the others: those that have ended come to
// each barrier too. So all that they wrote is seen, and a fault ends the team at the next barrier, and at no earlier one.
// Returns how many have ended, or ANY_STOPPED. It is not inlined, so that all threads wait at one instruction of PTX.
constexpr unsigned ANY_STOPPED = ~0u;
template <bool CHECKED> __device__ __noinline__ unsigned rendezvous(bool ended, bool stopped) {
  const unsigned count = meet(ended);
  return CHECKED && count != 0 && meet(stopped) != 0 ? ANY_STOPPED : count;
}

template <class Kernel, bool CHECKS> struct Thread {
  static constexpr bool CHECKED = CHECKS, IN_STEP = Kernel::UNIFORM && !CHECKED;
  static constexpr int POLL_WORK = 1 << 14;

  const Launch& launch;
  long long team;
  int credit;  // the work until the next poll

  static XR_INLINE long long known_below(long long x, long long limit) {
    __builtin_assume(bits(x) < bits(limit));
    return x;
  }
  XR_INLINE long long league_rank() const { return known_below(team, 1LL << 48); }
  XR_INLINE long long league_size() const { return known_below(launch.league, 1LL << 49); }
  XR_INLINE long long rank() const { return Kernel::TEAMS ? threadIdx.x : 0; }
  XR_INLINE long long size() const { return Kernel::TEAMS ? blockDim.x : 1; }
  XR_INLINE long long scratch_bytes() const { return unsigned(launch.scratch_bytes); }
  XR_INLINE Word number() const { return team * size() + rank(); }

  XR_INLINE Ending fail(int check, Word a = 0, Word b = 0, Word c = 0) const {
    record(launch.tally, number(), check, a, b, c);
    return STOPPED;
  }

  // Comes before some work, and says whether to stop instead.
  XR_INLINE bool stops(int work) {
    if (!CHECKED || (credit -= work) >= 0) return false;
    credit = POLL_WORK;
    return must_stop(launch.tally, launch.halt, number());
  }

  // Says whether the team goes on.
  XR_INLINE bool barrier() const {
    if constexpr (IN_STEP) {
      __syncthreads();
      return true;
    } else {
      return rendezvous<CHECKED>(false, false) != ANY_STOPPED || !CHECKED;
    }
  }

  XR_INLINE Ending body(const Kernel& kernel) {
    if (stops(Kernel::WORK)) return STOPPED;
    if constexpr (Kernel::SCRATCH) {
#pragma unroll 1
      for (unsigned i = threadIdx.x; i < unsigned(launch.lines); i += blockDim.x) scratch_lines[i] = {};
      if (!barrier()) return TEAM_OVER;
    }
    return kernel.run(*this);
  }

  // Says whether higher teams are still worth running.
  XR_INLINE bool run(const Kernel& kernel) {
    const Ending ending = body(kernel);
    if constexpr (Kernel::MEETS && !IN_STEP) {
      if (ending == TEAM_OVER) return false;
      for (unsigned ended = 0; ended != blockDim.x;) {
        if ((ended = rendezvous<CHECKED>(true, ending == STOPPED)) == ANY_STOPPED) return false;
      }
    }
    return ending == RETURNED;
  }
};

template <class Kernel> XR_INLINE void run_unchecked(const Kernel& kernel) {
  const unsigned place = Kernel::TEAMS ? blockIdx.x : blockIdx.x * blockDim.x + threadIdx.x;
  Thread<Kernel, false> thread = {kernel.launch, kernel.launch.first + place};
  if (Kernel::TEAMS || place < unsigned(kernel.launch.teams)) thread.run(kernel);
}

// The blocks are few, however many the teams, so that all have left soon after a halt or a fault. Each runs a
// range of teams, and they start in order: the lowest team that is left never waits for higher ones, which may be endless.
template <class Kernel> XR_INLINE void run_checked(const Kernel& kernel) {
  const Launch& launch = kernel.launch;
  const long long first = launch.first + blockIdx.x * launch.share, stop = min(first + launch.share, launch.first + launch.teams);
  Thread<Kernel, true> thread = {launch, first + (Kernel::TEAMS ? 0 : threadIdx.x)};
#pragma unroll 1
  while (thread.team < stop && thread.run(kernel)) thread.team += Kernel::TEAMS ? 1 : blockDim.x;
}

}  // namespace go
