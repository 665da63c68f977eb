package jupyter

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/go-zeromq/zmq4"
)

// channels are a kernel's sockets.
type channels struct {
	signer
	shell, control, stdin, iopub, heartbeat zmq4.Socket
}

// open listens on every channel. Unless it fails, the caller must close them.
func (c connection) open() (*channels, error) {
	router := func() zmq4.Socket { return zmq4.NewRouter(context.Background()) }
	ch := &channels{newSigner(c), router(), router(), router(), zmq4.NewPub(context.Background()), router()}
	err := errors.Join(c.listen(ch.iopub, c.IOPub), c.listen(ch.stdin, c.Stdin), c.listen(ch.heartbeat, c.Heartbeat),
		c.listen(ch.control, c.Control), c.listen(ch.shell, c.Shell))
	if err != nil {
		ch.close()
	}
	return ch, err
}

func (ch *channels) close() {
	for _, socket := range []zmq4.Socket{ch.shell, ch.control, ch.stdin, ch.iopub, ch.heartbeat} {
		_ = socket.Close() // it fails for a client that has left
	}
}

// echo answers heartbeats until the channels are closed.
func (ch *channels) echo() {
	for beat, err := ch.heartbeat.Recv(); err == nil; beat, err = ch.heartbeat.Recv() {
		_ = ch.heartbeat.Send(beat) // the client has left
	}
}

// receive hands on each valid message of a socket, until that is closed.
func (ch *channels) receive(socket zmq4.Socket, handle func(request)) {
	for message, err := socket.Recv(); err == nil; message, err = socket.Recv() {
		if r, err := ch.decode(message.Frames); err != nil {
			fmt.Fprintln(os.Stderr, "xrepl: dropped a message:", err)
		} else {
			handle(r)
		}
	}
}

// send sends a message to the client that made a request, if that is still there.
func (ch *channels) send(socket zmq4.Socket, to request, kind string, body object) {
	_ = socket.Send(ch.encode(to.route, to.header, kind, body))
}

// publish queues a message for all clients. It does not wait, and cannot fail.
func (ch *channels) publish(cause request, kind string, body object) {
	_ = ch.iopub.SendMulti(ch.encode([][]byte{[]byte(kind)}, cause.header, kind, body))
}
