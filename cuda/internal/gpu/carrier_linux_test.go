package gpu

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/xrepl-go/xrepl/cuda/internal/driver"
	"github.com/xrepl-go/xrepl/cuda/internal/nccl"
	"github.com/xrepl-go/xrepl/internal/cpu"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/remote"
	"github.com/xrepl-go/xrepl/internal/remote/remotetest"
	"github.com/xrepl-go/xrepl/internal/transport"
)

// node is a rank with some fake GPUs, or else with CPU devices.
type node struct {
	gpus, devices int
	nccl, aware   bool
}

// fakeJob is ranks in one process. A fake GPU's address is no memory, so that an MPI that got one by mistake would fault.
type fakeJob struct {
	*remotetest.Job
	board   switchboard
	drivers []*fake
	devices []device.Device
	direct  atomic.Int64 // messages that MPI took straight from a GPU
}

type awareMPI struct {
	*fakeJob
	rank int
}

func (m awareMPI) memory(address uintptr, bytes int64) (data []byte) {
	m.direct.Add(1)
	_ = m.drivers[m.rank].locked(func() { data = m.drivers[m.rank].at(driver.Address(address))[:bytes] })
	return data
}

func (m awareMPI) SendAt(to, tag int, address uintptr, bytes int64) remote.Request {
	return m.Network.At(m.rank).Send(to, tag, m.memory(address, bytes))
}

func (m awareMPI) ReceiveAt(from, tag int, address uintptr, bytes int64) remote.Request {
	return m.Network.At(m.rank).Receive(from, tag, m.memory(address, bytes))
}

func (awareMPI) Within(func(func() error) error) {}

func (j *fakeJob) open(n node, f *fake) ([]device.Device, error) {
	if n.gpus == 0 {
		return cpu.Open(n.devices, fakeMemory), nil
	}
	c, library := f.config(n.gpus), &fakeNCCL{switchboard: &j.board, driver: f}
	c.Count, c.NCCL = n.devices, func() (nccl.Library, error) {
		if !n.nccl {
			return nil, errors.New("no NCCL")
		}
		return library, nil
	}
	return Open(c)
}

func startJob(t *testing.T, nodes ...node) (j *fakeJob, err error) {
	t.Setenv("NCCL_HOSTID", "") // the ranks' fake GPUs are the same, so this is set
	t.Setenv("NCCL_SOCKET_IFNAME", "")
	j = &fakeJob{board: switchboard{waiting: map[fakeLink][]*fakePost{}}}
	for range nodes {
		j.drivers = append(j.drivers, new(fake))
	}
	j.Job, err = remotetest.Start(len(nodes), func(rank int) ([]device.Device, error) { return j.open(nodes[rank], j.drivers[rank]) },
		func(p *remote.Peers, devices []device.Device) (remote.Carrier, error) {
			if nodes[p.Rank()].aware {
				return transport.Connect(p, devices, "here", awareMPI{j, p.Rank()})
			}
			return transport.Connect(p, devices, "here", nil)
		})
	must(t, err)
	j.devices, err = j.Open("", 0)
	return j, err
}

func (j *fakeJob) end(t *testing.T) {
	must(t, j.End())
	if j.board.live != 0 || slices.ContainsFunc(j.drivers, func(f *fake) bool { return f.live != 0 }) {
		t.Error("a communicator, a context or pinned memory is left")
	}
}

// onEachRoute has ranks with one GPU, with several, with devices that share one, and with none.
func onEachRoute(t *testing.T, test func(t *testing.T, j *fakeJob, route transport.Route)) {
	for route, n := range map[transport.Route]node{transport.NCCL: {nccl: true, aware: true}, transport.Aware: {aware: true}, transport.Staged: {}} {
		t.Run(string(route), func(t *testing.T) {
			j, err := startJob(t, node{1, 1, n.nccl, n.aware}, node{2, 3, n.nccl, true}, node{devices: 1}, node{1, 2, n.nccl, true})
			must(t, err)
			test(t, j, route)
			j.end(t)
		})
	}
}

func TestMessagesArriveByEachRoute(t *testing.T) {
	long := noise(5*transport.ChunkBytes + 100)
	onEachRoute(t, func(t *testing.T, j *fakeJob, route transport.Route) {
		r, n := rand.New(rand.NewPCG(1, 2)), len(j.devices)
		var checks []func()
		for step := range 12 {
			sends, receives := make([][]device.Message, n), make([][]device.Message, n)
			for _, pair := range r.Perm(n * n)[:[]int{n * n, 5, 1}[step%3]] {
				from, to, data := pair/n, pair%n, long[pair:][:1+r.IntN(50)]
				if from == to {
					continue
				} else if step == 0 && from+to == 4 || step == 3 && from+to == 5 && from < 2 {
					data = long[pair:]
				}
				dst, tag := alloc(t, j.devices[to], len(data)), r.Uint64N(1<<40)
				sends[from] = append(sends[from], device.Message{Peer: to, Tag: tag, Span: upload(t, j.devices[from], data)})
				receives[to] = append(receives[to], device.Message{Peer: from, Tag: tag, Span: dst})
				checks = append(checks, func() {
					if !bytes.Equal(download(t, j.devices[to], dst), data) {
						t.Errorf("step %d: %d bytes from %d to %d have changed", step, len(data), from, to)
					}
				})
			}
			for id, d := range j.devices {
				if len(sends[id])+len(receives[id]) > 0 {
					d.Exchange(sends[id], receives[id])
				}
			}
		}
		for _, check := range checks {
			check()
		}
		if name, direct := j.devices[0].Info().Carrier, j.direct.Load(); name != string(route) || (direct > 0) != (route == transport.Aware) {
			t.Errorf("the carrier is %s, and MPI got %d addresses on a GPU", name, direct)
		}
	})
}

func TestAFailureReachesReceiversOnOtherRanksAndNobodyHangs(t *testing.T) {
	onEachRoute(t, func(t *testing.T, j *fakeJob, _ transport.Route) {
		d := j.devices
		message := func(id, peer int) device.Message { return device.Message{Peer: peer, Span: alloc(t, d[id], 8)} }
		sends, receives := [][]device.Message{{message(0, 1), message(0, 4)}, 3: {message(3, 6)}, 5: {message(5, 0)}, 6: nil},
			[][]device.Message{{message(0, 5)}, {message(1, 0)}, 4: {message(4, 0)}, 6: {message(6, 3)}}
		d[0].Upload(alloc(t, d[0], 8), nil)
		for id := range d {
			d[id].Exchange(sends[id], receives[id])
		}
		for _, id := range []int{0, 1, 4} {
			expectFailure(t, d[id], "cannot copy")
		}
		for _, id := range []int{2, 3, 5, 6} {
			must(t, d[id].Finish(d[id].Record()))
		}
	})
}

func TestCUDAAwareMPIIsRefusedWhereItIsNotReported(t *testing.T) {
	t.Setenv(transport.Variable, "CUDA-MPI")
	j, err := startJob(t, node{1, 1, true, true}, node{1, 1, true, false})
	if j.end(t); err == nil || !strings.Contains(err.Error(), "the MPI of rank 1 on here does not report") {
		t.Errorf("got %v", err)
	}
}

// gather queues an all-gather of the members' IDs, and returns their results.
func (j *fakeJob) gather(t *testing.T, g device.Group) (outs []device.Span) {
	var ins []device.Span
	members := g.Members(len(j.devices))
	for _, id := range members {
		ins, outs = append(ins, upload(t, j.devices[id], []byte{byte(id)})), append(outs, alloc(t, j.devices[id], len(members)))
	}
	for rank, id := range members {
		j.devices[id].(device.Collector).Collect(g, device.Collective{Pattern: device.AllGather, In: ins[rank], Out: outs[rank]})
	}
	return outs
}

func TestNCCLsCollectiveIsMadeByAllMembersOrByNone(t *testing.T) {
	for _, g := range []device.Group{nil, {4, 2}, {2, 3}, {0, 2, 1}} {
		j, err := startJob(t, node{1, 1, true, false}, node{3, 3, true, false}, node{1, 1, true, false})
		must(t, err)
		members := g.Members(len(j.devices))
		for _, outs := range [][]device.Span{j.gather(t, g), j.gather(t, g)} {
			for rank, id := range members {
				if got := fmt.Sprintf("%d", download(t, j.devices[id], outs[rank])); got != fmt.Sprint(members) {
					t.Errorf("device %d of %v has %s", id, members, got)
				}
			}
		}
		j.devices[2].Upload(alloc(t, j.devices[2], 8), nil)
		j.gather(t, g)
		for id, d := range j.devices {
			if slices.Contains(members, id) {
				expectFailure(t, d, "cannot copy")
			} else {
				must(t, d.Finish(d.Record()))
			}
		}
		j.end(t)
	}
}

func TestADeviceCollectsInFourGroupsBesideThatOfAll(t *testing.T) {
	j, err := startJob(t, node{2, 2, true, false}, node{2, 2, true, false})
	must(t, err)
	defer j.end(t)
	for _, g := range []device.Group{{0, 1}, {0, 2}, nil, {0, 2}, {0, 3}, {3, 0}} {
		download(t, j.devices[0], j.gather(t, g)[slices.Index(g.Members(4), 0)])
	}
	collects := j.devices[1].(device.Collector).Collects
	if got := fmt.Sprint(collects(nil), collects([]int{0, 2}), collects([]int{1, 2}), collects([]int{1, 0})); got != "true true true false" {
		t.Errorf("got %s", got)
	}
}

func TestAFailureOfNCCLEndsTheJob(t *testing.T) {
	j, err := startJob(t, node{1, 1, true, false}, node{1, 1, true, false})
	must(t, err)
	_ = j.board.locked(func() error { j.board.broken = errors.New("the cable is cut"); return nil })
	a, b := alloc(t, j.devices[0], 8), alloc(t, j.devices[1], 8)
	j.devices[0].Exchange([]device.Message{{Peer: 1, Span: a}}, nil)
	j.devices[1].Exchange(nil, []device.Message{{Peer: 0, Span: b}})
	expectFailure(t, j.devices[1], "the cable is cut")
	if err := j.End(); err == nil || !strings.Contains(err.Error(), "NCCL has failed in the middle of an exchange: the cable is cut") {
		t.Errorf("the ranks ended with %v", err)
	}
}

func TestACliqueThatWaitsHoldsUpNoWorkAndCanBeAborted(t *testing.T) {
	t.Setenv(transport.Variable, "staged-mpi")
	j, err := startJob(t, node{1, 1, true, false}, node{1, 1, true, false}, node{devices: 1})
	must(t, err)
	defer j.end(t)
	call := func(id int, c device.CliqueCall) device.CliqueReply {
		reply, err := j.devices[id].(device.Joiner).Clique(c)
		must(t, err)
		return reply
	}
	complete := func(calls ...device.CliqueCall) {
		for id, c := range calls {
			call(id, c)
		}
		for id := range calls {
			for !call(id, device.CliqueCall{Verb: device.Await}).Done {
			}
		}
	}
	src, dst := upload(t, j.devices[0], []byte{7}), upload(t, j.devices[1], []byte{0})
	receive := device.CliqueCall{Verb: device.Transfer, Receives: []device.Message{{Peer: 0, Span: dst}}}
	complete(device.CliqueCall{Verb: device.Join, Size: 2}, device.CliqueCall{Verb: device.Join, Size: 2, Rank: 1})
	complete(device.CliqueCall{Verb: device.Transfer, Sends: []device.Message{{Peer: 1, Span: src}}}, receive)
	if got := fmt.Sprintf("%t %d %t", call(1, receive).Done, download(t, j.devices[1], dst), call(1, device.CliqueCall{Verb: device.Abort}).Done); got != "false [7] true" {
		t.Errorf("got %s", got)
	}
	if _, err := j.devices[2].(device.Joiner).Clique(device.CliqueCall{Verb: device.NewID}); err == nil || !strings.Contains(err.Error(), "cpu:2 is no GPU") {
		t.Errorf("a CPU device gave %v", err)
	}
}
