package jupyter

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/xrepl-go/xrepl/interp"
)

// quiet is how long the queue must stand still before all the cells of a "run all" are taken to have arrived.
const quiet = 50 * time.Millisecond

// A cell is an execute_request that has begun.
type cell struct {
	request
	count   int // the n of In[n]: its own if it is numbered, and else the latest cell's
	payload []object
	ended   chan struct{}
}

func (c *cell) numbered() bool {
	return c.content.StoreHistory && !c.content.Silent && strings.TrimSpace(c.content.Code) != ""
}

func (k *kernel) execute(r request) object {
	c := &cell{request: r, payload: []object{}, ended: make(chan struct{})}
	if c.numbered() {
		k.history = append(k.history, r.content.Code)
	}
	c.count = len(k.history)
	k.flush()
	if earlier := k.cell.Swap(c); r.content.Silent {
		defer k.cell.Store(earlier)
	}
	drain(k.interrupted)
	k.output("execute_input", object{"code": r.content.Code, "execution_count": c.count})
	err := k.unopened
	if err == nil {
		err = k.session.Execute(r.content.Code)
	}
	close(c.ended)
	k.flush()

	if exit, ok := errors.AsType[*interp.ExitError](err); ok && exit.Code == 0 {
		err, k.exited = nil, true
		c.payload = append(c.payload, object{"source": "ask_exit", "keepkernel": false})
	} else if ok {
		err = fmt.Errorf("%w; the kernel goes on, with its arrays", err)
	}
	if err != nil {
		return k.fail(c, err)
	}
	return object{"execution_count": c.count, "payload": c.payload, "user_expressions": object{}}
}

func (k *kernel) fail(c *cell, err error) object {
	body := object{"ename": "Error", "evalue": err.Error(), "traceback": strings.Split(err.Error(), "\n")}
	if errors.Is(err, interp.ErrInterrupted) {
		body["ename"] = "Interrupted"
	}
	k.output("error", body)
	if c.content.StopOnError && !c.content.Silent {
		k.doomed = k.settledQueue()
	}
	body["status"], body["execution_count"] = "error", c.count
	return body
}

// settledQueue waits until no more requests arrive, and returns how many are queued.
func (k *kernel) settledQueue() int {
	for {
		queued := len(k.queue)
		if time.Sleep(quiet); len(k.queue) == queued {
			return queued
		}
	}
}

// number is called when the session has begun a cell, and so can take an interrupt that came just before.
func (k *kernel) number() int {
	if len(k.interrupted) > 0 {
		k.session.Interrupt()
	}
	if c := k.cell.Load(); c.numbered() {
		return c.count
	}
	return 0
}

func (k *kernel) interrupt() {
	k.session.Interrupt() // first, so that a cell that waits for input has been stopped when it wakes
	offer(k.interrupted, struct{}{})
}

// output publishes a message under the latest cell.
func (k *kernel) output(kind string, body object) {
	if c := k.cell.Load(); !c.content.Silent {
		k.publish(c.request, kind, body)
	}
}

func (k *kernel) flush() {
	k.stdout.flush()
	k.stderr.flush()
}

func (k *kernel) show(output interp.Rich) {
	data := object{"text/plain": strings.TrimSuffix(output.Text, "\n")}
	if output.HTML != "" {
		data["text/html"] = output.HTML
	}
	if output.SVG != "" {
		data["image/svg+xml"] = output.SVG
	}
	if output.PNG != nil {
		data["image/png"] = output.PNG // which JSON has in base 64
	}
	k.flush()
	if output.Result {
		k.output("execute_result", object{"data": data, "metadata": object{}, "execution_count": k.cell.Load().count})
	} else {
		k.output("display_data", object{"data": data, "metadata": object{}})
	}
}

func (k *kernel) propose(text string) {
	c := k.cell.Load()
	c.payload = append(c.payload, object{"source": "set_next_input", "text": text, "replace": false})
}

// ask has the client of the running cell ask its user for a line.
func (k *kernel) ask(prompt string) (string, error) {
	k.asking.Lock()
	defer k.asking.Unlock()
	c := k.cell.Load()
	select {
	case <-c.ended:
		return "", io.EOF
	default:
	}
	if !c.content.AllowStdin {
		return "", io.EOF
	}
	drain(k.answers)
	if prompt != "" { // an interrupt so far was for the debugger's last command
		drain(k.interrupted)
	}
	k.flush()
	go k.send(k.stdin, c.request, "input_request", object{"prompt": prompt, "password": false}) // it waits for a client to connect
	select {
	case line := <-k.answers:
		if line != "\x04" { // Ctrl-D
			return line, nil
		}
	case <-k.interrupted:
		return "", interp.ErrInterrupted
	case <-c.ended:
	}
	return "", io.EOF
}
