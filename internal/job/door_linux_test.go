package job

import (
	"errors"
	"io"
	"net"
	"strings"
	"testing"
)

// testDoor returns a door, and an invitation to each of its two ways in.
func testDoor(t *testing.T) (*door, map[string]invitation) {
	d, err := openDoor()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(d.close)
	loopback := (&net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: d.port}).String()
	return d, map[string]invitation{
		"unix": {Secret: d.Secret, Socket: d.Socket},
		"tcp":  {Secret: d.Secret, Socket: d.Socket + "-elsewhere", Addresses: []string{loopback}},
	}
}

func TestOnlyTheSecretOpensTheDoor(t *testing.T) {
	d, ways := testDoor(t)
	for network, right := range ways {
		address := append(right.Addresses, right.Socket)[0]
		silent, err := net.Dial(network, address)
		if err != nil {
			t.Fatal(err)
		}
		defer silent.Close()

		wrong := right
		wrong.Secret += "x"
		if _, err := wrong.dial(network, address); err == nil || !strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: a rank trusts a controller with another secret: %v", network, err)
		}
		guessing, err := net.Dial(network, address)
		if err != nil {
			t.Fatal(err)
		}
		defer guessing.Close()
		_, _ = guessing.Write(make([]byte, 2*nonceBytes+4)) // a nonce, a proof and a role
		if heard, _ := io.ReadAll(guessing); strings.Contains(string(heard), d.Secret) {
			t.Errorf("%s: the secret is given away", network)
		}

		conn, err := right.call(7)
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close()
		if c := <-d.callers; c.role != 7 || c.LocalAddr().Network() != network {
			t.Errorf("%s: the first to get in has the role %d, by %s", network, c.role, c.LocalAddr().Network())
		}
	}
}

func TestAProofCannotBePassedOnFromAnotherAddress(t *testing.T) {
	_, ways := testDoor(t)
	relay, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer relay.Close()
	go func() {
		rank, errAccept := relay.Accept()
		controller, errDial := net.Dial("tcp", ways["tcp"].Addresses[0])
		if errors.Join(errAccept, errDial) == nil {
			defer rank.Close()
			go func() { _, _ = io.Copy(controller, rank) }()
			_, _ = io.Copy(rank, controller)
		}
	}()
	if _, err := ways["tcp"].dial("tcp", relay.Addr().String()); err == nil || !strings.Contains(err.Error(), "secret") {
		t.Errorf("got %v", err)
	}
}

func TestTheFirstLifelineToCloseIsBlamed(t *testing.T) {
	d, ways := testDoor(t)
	lifelines, ranks := map[int]net.Conn{}, map[int]net.Conn{}
	for rank := range 4 {
		conn, err := ways["unix"].call(rank)
		if err != nil {
			t.Fatal(err)
		}
		ranks[rank], lifelines[rank] = conn, (<-d.callers).Conn
	}
	first, err := watch(lifelines)
	if err != nil {
		t.Fatal(err)
	}
	for _, rank := range []int{2, 0, 3, 1} {
		ranks[rank].Close()
	}
	if got := first(); got != 2 {
		t.Errorf("got rank %d", got)
	}
}
