package job

import (
	"errors"
	"fmt"
	"net"
	"sync"
	"time"

	"github.com/xrepl-go/xrepl/internal/remote"
)

// verdictTime is how long a broken link waits for a lifeline to say whose fault it is.
const verdictTime = time.Second

const sameBinary = "install the same binary at the same path on every machine"

var (
	errEnded = errors.New("the MPI job has ended")
	errLost  = errors.New("the MPI job has lost a rank, and with it all arrays; the launcher's output says which")
)

// Job is the controller's side of a job.
type Job struct {
	Members []Member // by rank
	Client  *remote.Client

	launcher  *launcher        // nil if it started this program
	tell      func(loss error) // reports the death of a rank to the user
	lifelines map[int]net.Conn

	ending sync.Once
	ended  chan struct{}
	cause  error
}

// join learns who the ranks are, takes their lifelines, and gives the link to the client.
func join(conn net.Conn, d *door, pinned bool, tell func(error)) (_ *Job, err error) {
	j := &Job{tell: tell, lifelines: map[int]net.Conn{}, ended: make(chan struct{})}
	defer func() {
		if err != nil {
			conn.Close()
		}
	}()
	if write(conn, welcome{d.invitation, pinned}) != nil || read(conn, &j.Members) != nil {
		return nil, errors.New("a rank ended while the job was starting; the launcher's output says why")
	}
	if err := j.enrol(d); err != nil {
		return nil, err
	}
	first, err := watch(j.lifelines)
	if err != nil {
		return nil, err
	}
	connected := make(chan struct{})
	if j.Client, err = remote.Connect(link{conn, j, connected}); err != nil {
		return nil, errLost
	}
	close(connected)
	go func() { j.end(j.blame(first())) }()
	return j, nil
}

// enrol checks that each rank runs this build, and takes the lifelines.
func (j *Job) enrol(d *door) error {
	own := build()
	for rank, m := range j.Members {
		if m.Build != own {
			return fmt.Errorf("rank %d on %s runs another version of xrepl (%s) than the controller (%s); %s",
				rank, m.Host, m.Build, own, sameBinary)
		}
		if !m.Lifeline {
			continue
		}
		select {
		case c := <-d.callers:
			j.lifelines[int(c.role)] = c.Conn
		case <-time.After(greetingTime):
			return errLost
		}
	}
	return nil
}

// blame returns the error for the first lifeline to close. If some rank has none, that one may be the first to have died.
func (j *Job) blame(rank int) error {
	if len(j.lifelines) < len(j.Members) {
		return errLost
	}
	m := j.Members[rank]
	return fmt.Errorf("rank %d (process %d on %s) has died, and all arrays are lost with the job", rank, m.Process, m.Host)
}

// end makes all use of the devices fail with the first cause.
func (j *Job) end(cause error) {
	j.ending.Do(func() {
		if j.cause = cause; !errors.Is(cause, errEnded) {
			j.tell(cause)
		}
		j.Client.Fail(cause)
		for _, lifeline := range j.lifelines {
			lifeline.Close()
		}
		close(j.ended)
	})
}

func (j *Job) close() error {
	j.end(errEnded)
	j.launcher.stop(launcherTime)
	if errors.Is(j.cause, errEnded) {
		return nil
	}
	return j.cause
}

// link keeps a failure from the client until it is known which rank has died.
type link struct {
	net.Conn
	job       *Job
	connected <-chan struct{}
}

func (l link) Read(data []byte) (int, error) {
	n, err := l.Conn.Read(data)
	if err != nil {
		select {
		case <-l.job.ended:
		case <-time.After(verdictTime):
			select {
			case <-l.connected:
				l.job.end(errLost)
			default:
			}
		}
	}
	return n, err
}
