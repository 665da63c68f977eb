package job

import (
	"fmt"
	"math"
	"net"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/xrepl-go/xrepl/internal/mpi"
)

// startApart starts a command in a session of its own, where it has no terminal and gets no signal that is meant for this process.
func startApart(cmd *exec.Cmd) (ended <-chan struct{}, err error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	done := make(chan struct{})
	go func() {
		_ = cmd.Wait() // ProcessState has the outcome
		close(done)
	}()
	return done, nil
}

// tether has a process group get SIGTERM when this process ends, however it does, or calls cut. Pdeathsig would reach only
// the leader, which may be a script whose srun waits in a queue. The signal comes from an idle pipe, when either end closes.
func tether(leader int) (cut func()) {
	ends := make([]int, 2)
	if unix.Pipe2(ends, unix.O_CLOEXEC) != nil {
		return func() {} // ranks that have started still leave when their lifelines close
	}
	for _, end := range ends {
		for _, setting := range [][2]int{{unix.F_SETSIG, int(unix.SIGTERM)}, {unix.F_SETFL, unix.O_ASYNC}, {unix.F_SETOWN, -leader}} {
			_, _ = unix.FcntlInt(uintptr(end), setting[0], setting[1]) // it may have ended
		}
	}
	return sync.OnceFunc(func() { _, _ = unix.Close(ends[0]), unix.Close(ends[1]) })
}

func signalGroup(leader int, signal syscall.Signal) { _ = unix.Kill(-leader, signal) } // it may have ended

// socketPair returns the ends of a link to a child, which is to get none of the files that MPI leaves open across exec.
func socketPair() (a, b *os.File, err error) {
	_ = unix.CloseRange(3, math.MaxUint32, unix.CLOSE_RANGE_CLOEXEC) // under an old kernel it gets them
	files, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, nil, err
	}
	return os.NewFile(uintptr(files[0]), "link"), os.NewFile(uintptr(files[1]), "link"), nil
}

func withFile(conn net.Conn, use func(file int) error) error {
	raw, err := conn.(syscall.Conn).SyscallConn()
	if err != nil {
		return err
	}
	if closed := raw.Control(func(file uintptr) { err = use(int(file)) }); closed != nil {
		return closed
	}
	return err
}

func sameUser(conn *net.UnixConn) bool {
	var peer *unix.Ucred
	return withFile(conn, func(file int) (err error) {
		peer, err = unix.GetsockoptUcred(file, unix.SOL_SOCKET, unix.SO_PEERCRED)
		return err
	}) == nil && int(peer.Uid) == os.Geteuid()
}

// watch returns a function that waits for a lifeline to close, and says which did first.
// The kernel keeps that order in its list of events, however late this process looks; goroutines would not.
func watch(lifelines map[int]net.Conn) (first func() int, err error) {
	events, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	for rank, lifeline := range lifelines {
		if err == nil {
			err = withFile(lifeline, func(file int) error {
				return unix.EpollCtl(events, unix.EPOLL_CTL_ADD, file, &unix.EpollEvent{Events: unix.EPOLLRDHUP, Fd: int32(rank)})
			})
		}
	}
	return func() int {
		for event := make([]unix.EpollEvent, 1); ; {
			if n, _ := unix.EpollWait(events, event, -1); n == 1 { // else a signal has come
				return int(event[0].Fd)
			}
		}
	}, err
}

// unpin gives this process all the cores of Open MPI's launcher, which by itself pins a rank to one core or socket.
func unpin() {
	var cores unix.CPUSet
	launcher, _ := mpi.StartedBy()
	if os.Getenv(openMPISize) == "" || launcher == 0 || unix.SchedGetaffinity(launcher, &cores) != nil {
		return
	}
	for range 2 { // a thread that is not done yet may start another
		threads, _ := os.ReadDir("/proc/self/task")
		for _, thread := range threads {
			if id, err := strconv.Atoi(thread.Name()); err == nil {
				_ = unix.SchedSetaffinity(id, &cores) // it may have ended
			}
		}
	}
	if os.Getenv("GOMAXPROCS") == "" {
		runtime.SetDefaultGOMAXPROCS()
	}
}

// Cores names the set of cores on which this process may run.
func Cores() string {
	var cores unix.CPUSet
	_ = unix.SchedGetaffinity(0, &cores) // ranks that do not know count as sharing
	return fmt.Sprintf("%x", cores)
}
