package jupyter

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-zeromq/zmq4"

	"github.com/xrepl-go/xrepl/internal/lessons"
	"github.com/xrepl-go/xrepl/interp"
)

const (
	// columns is about what a notebook shows of a line.
	columns = 100
	// maxQueued is how many requests of the shell channel are read ahead of the one that is being answered.
	maxQueued = 4096
	// linger is the time for the last messages to leave, and for an interrupted cell to end its commands.
	linger = 100 * time.Millisecond
)

// Options are those of a kernel.
type Options struct {
	Version string
	Color   bool // whether text has a terminal's colours
	Check   bool // whether the session starts with the checker of kernels on
	// Open opens the devices. If it fails, every cell gets its error.
	Open func() error
}

type kernel struct {
	*channels
	version        string
	session        *interp.Session
	unopened       error // why there are no devices
	stdout, stderr *stream
	end            context.CancelFunc

	queue   chan request
	doomed  int      // how many of the queued requests were sent before a cell failed; their cells are not run
	exited  bool     // whether a cell has asked for the end
	history []string // In[1] and on

	cell        atomic.Pointer[cell] // the one under which output appears; it may have ended
	asking      sync.Mutex
	answers     chan string
	interrupted chan struct{} // has an element after an interrupt, until the next cell or question
}

// Serve is the kernel of a connection file, until it is shut down or the process that started it ends.
func Serve(connectionFile string, options Options) error {
	c, err := readConnection(connectionFile)
	if err != nil {
		return err
	}
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt)
	defer signal.Stop(signals)
	ch, err := c.open()
	if err != nil {
		return err
	}
	defer ch.close()
	ctx, end := context.WithCancel(context.Background())
	defer end()
	k, err := newKernel(ch, options, end)
	if err != nil {
		return err
	}
	k.start(options.Open)
	for {
		select {
		case <-signals:
			k.interrupt()
		case <-ctx.Done():
			k.interrupt()
			time.Sleep(linger)
			return nil
		}
	}
}

func newKernel(ch *channels, options Options, end context.CancelFunc) (k *kernel, err error) {
	k = &kernel{
		channels: ch, version: options.Version, end: end,
		queue: make(chan request, maxQueued), answers: make(chan string, 1), interrupted: make(chan struct{}, 1),
	}
	k.cell.Store(&cell{})
	if k.stdout, err = newStream(func(text string) { k.output("stream", object{"name": "stdout", "text": text}) }); err != nil {
		return nil, err
	}
	if k.stderr, err = newStream(func(text string) { k.output("stream", object{"name": "stderr", "text": text}) }); err != nil {
		return nil, err
	}
	k.session = interp.NewSession(interp.Options{
		Stdout: k.stdout.file, Stderr: k.stderr.file, Width: func() int { return columns },
		Color: options.Color, Check: options.Check, Show: k.show, Propose: k.propose, ReadLine: k.ask, Number: k.number,
	})
	lessons.Attend(k.session)
	return k, nil
}

func (k *kernel) start(open func() error) {
	go k.echo()
	go k.receive(k.stdin, func(r request) { offer(k.answers, r.content.Value) })
	go k.receive(k.control, func(r request) { k.answer(k.control, r, k.controlReply) })
	go k.receive(k.shell, func(r request) { k.queue <- r })
	go func() {
		k.unopened = open()
		for r := range k.queue {
			if k.answer(k.shell, r, k.shellReply); k.exited {
				k.end()
				return
			}
		}
	}()
	go func() {
		if outlivedParent(os.Getenv("JPY_PARENT_PID")) {
			k.end()
		}
	}()
}

// answer tells all clients that the kernel is at work on a request, and sends the reply, if there is one.
func (k *kernel) answer(socket zmq4.Socket, r request, reply func(request) object) {
	k.publish(r, "status", object{"execution_state": "busy"})
	if body := reply(r); body != nil {
		if body["status"] == nil {
			body["status"] = "ok"
		}
		k.send(socket, r, strings.TrimSuffix(r.kind, "_request")+"_reply", body)
	}
	k.publish(r, "status", object{"execution_state": "idle"})
	if r.kind == "shutdown_request" {
		k.end()
	}
}

func (k *kernel) controlReply(r request) object {
	switch r.kind {
	case "kernel_info_request":
		return object{
			"protocol_version": protocolVersion, "implementation": name, "implementation_version": k.version,
			"banner": "xrepl: Go over arrays on several devices. Try a := xp.Arange(20), or %help.", "help_links": []object{},
			"language_info": object{
				"name": "go", "version": strings.TrimPrefix(runtime.Version(), "go"), "mimetype": "text/x-go", "file_extension": ".go",
			},
		}
	case "interrupt_request":
		k.interrupt()
		return object{}
	case "shutdown_request":
		return object{"restart": r.content.Restart}
	}
	return nil
}

func (k *kernel) shellReply(r request) object {
	doomed := k.doomed > 0
	k.doomed = max(k.doomed-1, 0)
	switch r.kind {
	case "execute_request":
		if doomed {
			return object{"status": "aborted"}
		}
		return k.execute(r)
	case "complete_request":
		return k.complete(r.content)
	case "inspect_request":
		return k.inspect(r.content)
	case "is_complete_request":
		if interp.Incomplete(r.content.Code) {
			return object{"status": "incomplete", "indent": ""}
		}
		return object{"status": "complete"}
	case "history_request":
		return object{"history": r.content.choose(k.history)}
	case "comm_info_request":
		return object{"comms": object{}}
	case "comm_open": // the kernel has no target for one
		k.publish(r, "comm_close", object{"comm_id": r.content.Comm, "data": object{}})
	}
	return k.controlReply(r)
}
