package remotetest

import (
	"errors"
	"io/fs"
	"net"
	"os"
	"slices"
	"sync"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/remote"
	"github.com/xrepl-go/xrepl/internal/sharedfile"
)

// Job is a client, and the servers behind it.
type Job struct {
	*remote.Client
	Network *Network
	// Link is rank 0's end. Closing it breaks the link.
	Link net.Conn
	// Openers is how each rank opens files: at first with os.OpenFile.
	Openers []sharedfile.Opener

	serving sync.WaitGroup
	errs    []error
}

// Start starts ranks that open their devices with a function, and have the memory carrier unless carrier is another.
func Start(ranks int, open func(rank int) ([]device.Device, error), carrier ...func(*remote.Peers, []device.Device) (remote.Carrier, error)) (*Job, error) {
	own, theirs := net.Pipe()
	j := &Job{Network: NewNetwork(ranks), Link: theirs, errs: make([]error, ranks)}
	j.Openers = slices.Repeat([]sharedfile.Opener{os.OpenFile}, ranks)
	carrier = append(carrier, func(p *remote.Peers, devices []device.Device) (remote.Carrier, error) {
		return remote.MemoryCarrier(p, devices), nil
	})
	for rank := range ranks {
		s := remote.Server{
			Network: j.Network.At(rank), Link: theirs, Carrier: carrier[0],
			Open: func(*remote.Peers, string, int64) ([]device.Device, error) { return open(rank) },
			OpenFile: func(path string, flag int, mode fs.FileMode) (*os.File, error) {
				return j.Openers[rank](path, flag, mode)
			},
		}
		j.serving.Go(func() { j.errs[rank] = s.Serve() })
	}
	var err error
	j.Client, err = remote.Connect(own)
	return j, err
}

// End closes the client, waits for the servers, and returns their errors.
func (j *Job) End() error {
	j.Close()
	j.serving.Wait()
	j.Network.End()
	return errors.Join(j.errs...)
}
