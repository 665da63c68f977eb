package jupyter

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"time"

	"github.com/go-zeromq/zmq4"
	"github.com/go-zeromq/zmq4/transport"

	"github.com/xrepl-go/xrepl/internal/bytesize"
)

// Package zmq4 allocates whatever size a frame claims, before any signature can be checked, and accepts no client
// while another has not greeted it. So the kernel listens on transports that bound both.
const (
	bounded         = "bounded-" // before the name of a transport
	maxMessageBytes = 64 << 20
	greetingTime    = 5 * time.Second
)

// These are from ZMTP 3.
const (
	greetingBytes = 64
	moreFlag      = 1 // the message has another frame
	longFlag      = 2 // the size takes eight bytes, and not one
)

func init() {
	if err := errors.Join(
		zmq4.RegisterTransport(bounded+"tcp", boundedTransport{transport.New("tcp")}),
		zmq4.RegisterTransport(bounded+"ipc", boundedTransport{transport.New("unix")}),
	); err != nil {
		panic(err)
	}
}

type boundedTransport struct{ transport.Transport }

func (t boundedTransport) Listen(ctx context.Context, address string) (net.Listener, error) {
	listener, err := t.Transport.Listen(ctx, address)
	return boundedListener{listener}, err
}

type boundedListener struct{ net.Listener }

func (l boundedListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return &boundedConn{Conn: conn, body: greetingBytes}, conn.SetReadDeadline(time.Now().Add(greetingTime))
}

// A boundedConn hands on the header of a frame only once it has checked the size.
type boundedConn struct {
	net.Conn
	header  []byte // what is left to hand on
	body    uint64 // the bytes before the next header
	message uint64 // the size so far
	frames  int    // the first ends the greeting
}

func (c *boundedConn) Read(to []byte) (n int, err error) {
	defer func() {
		if err != nil { // zmq4 leaves it open after a failed greeting
			_ = c.Close()
		}
	}()
	if len(c.header) == 0 && c.body == 0 {
		if err := c.readHeader(); err != nil {
			return 0, err
		}
	}
	if n = copy(to, c.header); n > 0 {
		c.header = c.header[n:]
		return n, nil
	}
	n, err = c.Conn.Read(to[:min(uint64(len(to)), c.body)])
	c.body -= uint64(n)
	return n, err
}

func (c *boundedConn) readHeader() error {
	if c.frames++; c.frames == 2 {
		if err := c.SetReadDeadline(time.Time{}); err != nil {
			return err
		}
	}
	header := make([]byte, 2, 9)
	if _, err := io.ReadFull(c.Conn, header); err != nil {
		return err
	}
	size := uint64(header[1])
	if header[0]&longFlag != 0 {
		if _, err := io.ReadFull(c.Conn, header[2:9]); err != nil {
			return err
		}
		header = header[:9]
		size = binary.BigEndian.Uint64(header[1:])
	}
	const upkeep = 32 // of each frame, so that empty ones count too
	if c.message += min(size, maxMessageBytes) + upkeep; c.message > maxMessageBytes {
		err := fmt.Errorf("its message is larger than the limit of %s", bytesize.Format(maxMessageBytes))
		fmt.Fprintln(os.Stderr, "xrepl: dropped a client:", err)
		return err
	}
	if c.header, c.body = header, size; header[0]&moreFlag == 0 {
		c.message = 0
	}
	return nil
}
