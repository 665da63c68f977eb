package picture

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/exchange"
)

// An event is one of Chrome's trace format: a complete one, with times in microseconds, or the name of a process or a thread.
type event struct {
	Name     string    `json:"name"`
	Category string    `json:"cat,omitempty"`
	Phase    string    `json:"ph"`
	Process  int       `json:"pid"`
	Thread   int       `json:"tid"`
	Start    float64   `json:"ts"`
	Duration float64   `json:"dur"`
	Args     arguments `json:"args"`
}

type arguments struct {
	Name    string `json:"name,omitempty"`
	From    string `json:"from,omitempty"`
	To      string `json:"to,omitempty"`
	Bytes   int64  `json:"bytes,omitempty"`
	Reason  string `json:"reason,omitempty"`
	Step    int    `json:"step,omitempty"`
	Read    int64  `json:"bytes read,omitempty"`
	Written int64  `json:"bytes written,omitempty"`
}

var roleNames = map[role]string{computes: "kernel", sends: "send", receives: "receive"}

// Chrome returns the timeline in Chrome's trace format. A device is a process, and a transfer an event at each of its ends.
// Each role has as many threads as keep its events from overlapping.
func (t Timeline) Chrome() []byte {
	type thread struct {
		id   int
		free time.Duration
	}
	process := func(id int) int { return (id+len(t.Devices))%len(t.Devices) + 1 } // from 1, with Host last
	var events []event
	for id := device.Host; id < len(t.Devices)-1; id++ {
		events = append(events, event{Name: "process_name", Phase: "M", Process: process(id), Args: arguments{Name: t.Devices[id] + " (modelled)"}})
	}
	threads, lastID := map[[2]int][]thread{}, len(t.Devices) // a viewer takes a thread with a process's number for its main one
	t.eachRole(func(entry, on int, as role) {
		e, span, key := &t.Journal[entry], t.Spans[entry], [2]int{on, int(as)}
		at := slices.IndexFunc(threads[key], func(other thread) bool { return other.free <= span.Start })
		if at < 0 {
			lastID++
			at, threads[key] = len(threads[key]), append(threads[key], thread{id: lastID})
			events = append(events, event{Name: "thread_name", Phase: "M", Process: process(on), Thread: lastID, Args: arguments{Name: roleNames[as] + "s"}})
		}
		threads[key][at].free = span.End
		events = append(events, event{
			Name: nameOf(e), Category: roleNames[as], Phase: "X", Process: process(on), Thread: threads[key][at].id,
			Start: microseconds(span.Start), Duration: microseconds(span.End - span.Start), Args: t.arguments(e),
		})
	})
	about := map[string]string{"statement": t.Name, "times": t.title()}
	if t.Later > 0 {
		about["left out"] = fmt.Sprintf("the last %d kernels and transfers", t.Later)
	}
	file, _ := json.Marshal(struct { // these types cannot fail
		Events []event           `json:"traceEvents"`
		Unit   string            `json:"displayTimeUnit"`
		About  map[string]string `json:"otherData"`
	}{events, "ns", about})
	return append(file, '\n')
}

func (t Timeline) arguments(e *exchange.Entry) arguments {
	if e.Activity == exchange.Sends {
		return arguments{From: t.Devices[e.Device], To: t.Devices[e.To], Bytes: e.Bytes, Reason: nameOf(e), Step: e.Step}
	}
	return arguments{Reason: e.Reason, Step: e.Step, Read: e.Read, Written: e.Written}
}

func microseconds(d time.Duration) float64 { return float64(d) / float64(time.Microsecond) }
