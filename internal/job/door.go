package job

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"time"
)

const (
	greetingTime = 5 * time.Second // for reaching the controller, and again for the proofs
	nonceBytes   = 32
	linkRole     = -1 // a lifeline's role is its rank
)

// A machine that has fallen silent for seven seconds counts as dead.
var keepAlive = net.KeepAliveConfig{Enable: true, Idle: 2 * time.Second, Interval: time.Second, Count: 5}

// invitation says how to reach the controller. It travels by pipes and by MPI, never in arguments or the environment.
type invitation struct {
	Secret    string
	Socket    string   // in Linux's abstract namespace, which leaves no file behind
	Addresses []string // for other machines
}

// door is where the ranks call.
type door struct {
	invitation
	port    int
	callers chan caller
	close   context.CancelFunc
}

type caller struct {
	net.Conn
	role int32
}

func openDoor() (*door, error) {
	ctx, cancel := context.WithCancel(context.Background())
	d := &door{invitation: invitation{Secret: rand.Text(), Socket: "@xrepl-" + rand.Text()}, callers: make(chan caller), close: cancel}
	for network, address := range map[string]string{"unix": d.Socket, "tcp": ":0"} {
		listener, err := (&net.ListenConfig{KeepAliveConfig: keepAlive}).Listen(ctx, network, address)
		if err != nil {
			cancel()
			return nil, err
		}
		context.AfterFunc(ctx, func() { listener.Close() })
		go d.admit(ctx, listener)
		if own, ok := listener.Addr().(*net.TCPAddr); ok {
			d.port, d.Addresses = own.Port, addresses(own.Port)
		}
	}
	return d, nil
}

func addresses(port int) (found []string) {
	all, _ := net.InterfaceAddrs() // without any, only this machine's ranks get through
	for _, address := range all {
		if network, ok := address.(*net.IPNet); ok && network.IP.IsGlobalUnicast() {
			found = append(found, (&net.TCPAddr{IP: network.IP, Port: port}).String())
		}
	}
	return found
}

// admit greets all callers side by side, so that a silent one holds up nobody.
func (d *door) admit(ctx context.Context, listener net.Listener) {
	for ctx.Err() == nil {
		conn, err := listener.Accept()
		if err != nil { // such as too many open files, which passes
			time.Sleep(10 * time.Millisecond)
			continue
		}
		go func() {
			c := caller{Conn: conn}
			if d.greet(conn, conn.LocalAddr(), "controller", "rank") == nil &&
				binary.Read(conn, binary.LittleEndian, &c.role) == nil && conn.SetDeadline(time.Time{}) == nil {
				select {
				case d.callers <- c:
					return
				case <-ctx.Done():
				}
			}
			conn.Close()
		}()
	}
}

// greet has both ends prove that they know the secret, without giving it away. A proof holds only for the address
// that was called, so it is of no use to whoever listens at another and passes it on.
func (i invitation) greet(conn net.Conn, called net.Addr, self, other string) error {
	if local, ok := conn.(*net.UnixConn); ok && !sameUser(local) {
		return errors.New("another user is at the other end")
	}
	swap := func(own []byte) ([]byte, error) {
		theirs := make([]byte, len(own))
		_, err := conn.Write(own)
		if err == nil {
			_, err = io.ReadFull(conn, theirs)
		}
		return theirs, err
	}
	proof := func(side string, asked, own []byte) []byte {
		mac := hmac.New(sha256.New, []byte(i.Secret))
		fmt.Fprintf(mac, "%s %s %x %x", side, called, asked, own)
		return mac.Sum(nil)
	}
	if err := conn.SetDeadline(time.Now().Add(greetingTime)); err != nil {
		return err
	}
	own := make([]byte, nonceBytes)
	_, _ = rand.Read(own) // never fails
	theirs, err := swap(own)
	if err != nil {
		return err
	}
	given, err := swap(proof(self, theirs, own))
	if err == nil && !hmac.Equal(given, proof(other, own, theirs)) {
		err = errors.New("the other end does not know this job's secret")
	}
	return err
}

// call reaches the controller by its socket, or else at whichever of its addresses answers first.
func (i invitation) call(role int) (net.Conn, error) {
	conn, err := i.dial("unix", i.Socket)
	if err != nil {
		conn, err = i.dialAddresses()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot reach the controller at %s: %w; let the job's machines connect to the one that runs xrepl, "+
			"or start the script as a batch job", strings.Join(i.Addresses, " or "), err)
	}
	return conn, errors.Join(binary.Write(conn, binary.LittleEndian, int32(role)), conn.SetDeadline(time.Time{}))
}

func (i invitation) dialAddresses() (net.Conn, error) {
	winner, failures, over := make(chan net.Conn), make(chan error, len(i.Addresses)), make(chan struct{})
	defer close(over)
	for _, address := range i.Addresses {
		go func() {
			conn, err := i.dial("tcp", address)
			if err != nil {
				failures <- err
				return
			}
			select {
			case winner <- conn:
			case <-over:
				conn.Close()
			}
		}()
	}
	err := errors.New("it has no address")
	for range i.Addresses {
		select {
		case conn := <-winner:
			return conn, nil
		case err = <-failures:
		}
	}
	return nil, err
}

func (i invitation) dial(network, address string) (net.Conn, error) {
	conn, err := (&net.Dialer{Timeout: greetingTime, KeepAliveConfig: keepAlive}).Dial(network, address)
	if err != nil {
		return nil, err
	}
	if err := i.greet(conn, conn.RemoteAddr(), "rank", "controller"); err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}
