package job

import (
	"errors"
	"fmt"
	"net"
	"os"
	"strings"
	"time"

	"github.com/xrepl-go/xrepl/internal/mpi"
	"github.com/xrepl-go/xrepl/internal/remote"
)

// leaveTime is how long a rank may take to end by itself, once the controller has gone.
const leaveTime = 10 * time.Second

// rank is this process as a rank.
type rank struct {
	*mpi.World
	library *mpi.Library
	link    net.Conn // rank 0's
}

// runRank is the whole life of a rank, and ends the process. If it cannot join MPI, the advice follows the error.
func runRank(connect connector, server func(*mpi.World) remote.Server, advice string) {
	r, err := joinWorld()
	if err != nil {
		if _, rank := launched(); rank != 0 {
			time.Sleep(time.Second) // so that a trouble which rank 0 has too is told once
			err = fmt.Errorf("rank %d on %s: %w", rank, HostName(), err)
		}
		fmt.Fprintf(os.Stderr, "xrepl: %v%s\n", err, advice)
		abortLauncher()
		os.Exit(1)
	}
	status := func() int { return 0 }
	if r.Rank() != 0 {
		err = r.follow()
	} else if r.link, status, err = connect(); err == nil {
		err = r.lead()
	}
	if err == nil {
		s := server(r.World)
		s.Network, s.Link, s.Host = network{r.World}, r.link, HostName()
		err = s.Serve()
	}
	if err == nil || errors.Is(err, remote.ErrBusy) { // nobody wants the result of that work
		err = r.Finalize()
	}
	if err != nil {
		quit(fmt.Errorf("on %s: %w", HostName(), err))
	}
	r.Exit(status())
}

func joinWorld() (r rank, err error) {
	if r.library, err = mpi.Load(); err != nil {
		return r, err
	}
	mismatch := func(sign string) error {
		return fmt.Errorf("the launcher and the library (%s) are from different MPIs: %s; set %s to the launcher's own libmpi.so, "+
			"or give srun the --mpi that this library needs", r.library, sign, mpi.LibraryVariable)
	}
	if os.Getenv(openMPISize) != "" && strings.Contains(r.library.Version, "MPICH") { // which would abort the process
		return r, mismatch("the launcher is Open MPI's")
	}
	r.World, err = r.library.Init()
	if size, _ := launched(); err == nil && r.Size() < size {
		err = mismatch(fmt.Sprintf("one started %d processes, and the other sees %d", size, r.Size()))
	}
	return r, err
}

// HostName names this machine.
func HostName() string {
	name, _ := os.Hostname() // a nameless machine still works
	return name
}

// lead passes the welcome on from rank 0 to the others, and tells the controller who they all are.
func (r rank) lead() error {
	var w welcome
	err := read(r.link, &w)
	for other := 1; other < r.Size() && err == nil; other++ {
		err = send(r.World, other, w)
	}
	if err != nil {
		return err
	}
	members := make([]Member, r.Size())
	members[0] = r.settle(w)
	for other := 1; other < r.Size(); other++ {
		if err := receive(r.World, other, &members[other]); err != nil {
			return err
		}
	}
	return write(r.link, members)
}

func (r rank) follow() error {
	var w welcome
	if err := receive(r.World, 0, &w); err != nil {
		return err
	}
	return send(r.World, 0, r.settle(w))
}

// settle acts on the welcome: it frees the rank's cores, and opens its lifeline.
func (r rank) settle(w welcome) Member {
	if !w.Pinned {
		unpin()
	}
	// Where only rank 0 can reach the controller, the others rely on the launcher.
	lifeline, err := w.Invitation.call(r.Rank())
	if err == nil {
		go func() {
			_, _ = lifeline.Read(make([]byte, 1))
			time.Sleep(leaveTime)
			os.Exit(1)
		}()
	}
	return Member{HostName(), r.library.String(), build(), os.Getpid(), err == nil}
}

// network is a world as package remote wants it.
type network struct{ *mpi.World }

func (n network) Send(to, tag int, data []byte) remote.Request { return n.World.Send(to, tag, data) }

func (n network) Receive(from, tag int, data []byte) remote.Request {
	return n.World.Receive(from, tag, data)
}
