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
	open    int // of those, and -1 while they are opening
	handles uint64
	waits   uint64        // for events of other ranks
	ready   map[work]bool // what some device has compiled
}

// Open has each rank open its devices, and returns them numbered by rank. They can be opened again once all have been closed.
func (c *Client) Open(spec string, memory int64) ([]device.Device, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.open != 0 {
		return nil, errors.New("the job's devices are open already")
	}
	c.machine = machine{open: -1, ready: map[work]bool{}}
	opened, err := c.askAll(&open{spec, memory})
	firsts := []int{0}
	for rank, answer := range opened {
		firsts = append(firsts, firsts[rank]+len(answer.infos))
	}
	var connected []reply
	if err == nil {
		connected, err = c.askAll(&connect{firsts})
	}
	if err != nil {
		return nil, cmp.Or(err, c.shut())
	}
	var devices []device.Device
	for rank, to := range c.ranks {
		to.devices = nil
		for local, info := range opened[rank].infos {
			kind, _, _ := strings.Cut(info.Name, ":")
			info.ID, info.Rank, info.Carrier = len(devices), rank, connected[rank].carrier
			info.Name = fmt.Sprintf("%s:%d", kind, info.ID)
			d := &proxy{client: c, to: to, local: local, info: info, kind: kind, routes: map[int]device.Route{}, prepared: map[string]preparation{}}
			to.devices, c.devices, devices = append(to.devices, d), append(c.devices, d), append(devices, d)
			if opened[rank].gathers {
				devices[info.ID] = gatherer{d}
			}
		}
	}
	c.open = len(devices)
	return devices, nil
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
