package jupyter

import (
	"bytes"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"io/fs"
	"net"
	"os"
	"strconv"

	"github.com/go-zeromq/zmq4"
)

// connection is the file in which Jupyter tells a kernel where to listen.
type connection struct {
	Transport string `json:"transport"`
	IP        string `json:"ip"` // for ipc, the start of each socket's path
	Key       string `json:"key"`
	Scheme    string `json:"signature_scheme"`
	Shell     int    `json:"shell_port"`
	Control   int    `json:"control_port"`
	Stdin     int    `json:"stdin_port"`
	IOPub     int    `json:"iopub_port"`
	Heartbeat int    `json:"hb_port"`
}

var schemes = map[string]func() hash.Hash{"hmac-sha256": sha256.New, "hmac-sha512": sha512.New}

func readConnection(path string) (connection, error) {
	c := connection{Transport: "tcp", Scheme: "hmac-sha256"}
	text, err := os.ReadFile(path)
	if err != nil {
		return c, err
	}
	switch err = json.Unmarshal(bytes.TrimPrefix(text, []byte("\ufeff")), &c); {
	case err != nil:
	case c.Transport != "tcp" && c.Transport != "ipc":
		err = fmt.Errorf("the transport %q is neither tcp nor ipc", c.Transport)
	case schemes[c.Scheme] == nil:
		err = fmt.Errorf("the signature scheme %q is neither hmac-sha256 nor hmac-sha512", c.Scheme)
	case c.IP == "": // which would mean every interface
		err = errors.New("it has no ip")
	case min(c.Shell, c.Control, c.Stdin, c.IOPub, c.Heartbeat) <= 0:
		err = errors.New("it needs a shell_port, control_port, stdin_port, iopub_port and hb_port above 0")
	}
	if err != nil {
		return c, fmt.Errorf("connection file %s: %w", path, err)
	}
	return c, nil
}

func (c connection) endpoint(port int) string {
	if c.Transport == "ipc" {
		return fmt.Sprintf("ipc://%s-%d", c.IP, port)
	}
	return "tcp://" + net.JoinHostPort(c.IP, strconv.Itoa(port))
}

func (c connection) listen(socket zmq4.Socket, port int) error {
	if c.Transport == "ipc" { // a kernel that was killed has left its sockets to the one that restarts
		path := c.endpoint(port)[len("ipc://"):]
		if info, err := os.Lstat(path); err == nil && info.Mode().Type() == fs.ModeSocket {
			_ = os.Remove(path) // Listen reports what is still there
		}
	}
	return socket.Listen(bounded + c.endpoint(port))
}
