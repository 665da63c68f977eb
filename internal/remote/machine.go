package remote

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/xrepl-go/xrepl/internal/device"
)

var errEnded = errors.New("the job has ended")

// machine is what the client knows of the devices that are open.
type machine struct {
	devices []*proxy
	open    int // of those
	handles uint64
	steps   steps
	groups  groups
	waits   uint64        // for events of other ranks
	ready   map[work]bool // what some device has compiled
}

// Open has each rank open its devices, and returns them numbered by rank. It is for one goroutine at a time.
// Those of an earlier call are closed, unless a rank refuses to open the new ones.
func (c *Client) Open(spec string, memory int64) ([]device.Device, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	opened, err := c.askAll(&open{spec, memory})
	if err != nil {
		_, _ = c.askAll(&connect{}) // fails only if the job has, which the next call reports
		return nil, err
	}
	firsts := []int{0}
	for rank, answer := range opened {
		firsts = append(firsts, firsts[rank]+len(answer.infos))
	}
	for _, d := range c.devices {
		d.closed = true
	}
	c.machine, c.marked = machine{handles: c.handles, ready: map[work]bool{}}, nil
	connected, err := c.askAll(&connect{firsts})
	if err != nil {
		return nil, cmp.Or(err, c.shut())
	}
	var devices []device.Device
	for rank, to := range c.ranks {
		to.devices = nil
		if c.steps.wanted = c.steps.wanted || connected[rank].steps; connected[rank].collects {
			c.groups = groups{}
		}
		for _, info := range opened[rank].infos {
			info.Carrier = connected[rank].carrier
			if d := c.add(to, info); opened[rank].gathers {
				devices = append(devices, gatherer{d})
			} else {
				devices = append(devices, d)
			}
		}
	}
	return devices, nil
}

// add gives a rank's next device its number in the job.
func (c *Client) add(to *outbox, info device.Info) *proxy {
	kind, _, _ := strings.Cut(info.Name, ":")
	info.ID, info.Rank, info.Name = len(c.devices), to.rank, fmt.Sprintf("%s:%d", kind, len(c.devices))
	d := &proxy{client: c, to: to, local: len(to.devices), info: info, kind: kind}
	d.routes, d.prepared = map[int]device.Route{}, map[string]preparation{}
	to.devices, c.devices, c.open = append(to.devices, d), append(c.devices, d), c.open+1
	return d
}

// askAll returns the failure of the lowest rank that has one.
func (c *Client) askAll(question command) ([]reply, error) {
	answers, err := c.ask(noDevice, question, c.ranks...)
	for rank, answer := range answers {
		if err == nil && answer.failure != "" {
			err = fmt.Errorf("rank %d: %s", rank, answer.failure)
		}
	}
	return answers, err
}

// shut closes all ranks' devices at once, since a carrier may need that. A job that has failed has nothing left to release.
func (c *Client) shut() error {
	_, err := c.askAll(&shut{})
	if c.open = 0; c.failure != nil {
		return nil
	}
	return err
}

// Close leaves the release of memory to the last device that closes.
func (d *proxy) Close() error {
	_ = d.Finish(d.Record()) // reporting a failure of queued work is left to Finish
	c := d.client
	c.mu.Lock()
	defer c.mu.Unlock()
	if d.closed {
		return nil
	}
	if d.closed = true; c.open > 1 {
		c.open--
		return nil
	}
	return c.shut()
}
