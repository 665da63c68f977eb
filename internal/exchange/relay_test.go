package exchange

import (
	"bytes"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/internal/cpu"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// logged is a device that notes each of its downloads as "d", and each wait for it as "w".
type logged struct {
	device.Device
	log *strings.Builder
}

func (l logged) Download(dst []byte, src device.Span) {
	l.log.WriteByte('d')
	l.Device.Download(dst, src)
}

func (l logged) Finish(e device.Event) error {
	l.log.WriteByte('w')
	return l.Device.Finish(e)
}

func TestRelaysThatFitAChunkAreAskedForTogether(t *testing.T) {
	for want, sizes := range map[string][]int{"dddwww": {8, 1, 30}, "dwdwdwddww": {5, relayChunk + 3, 7, 9}} {
		var log strings.Builder
		devices := cpu.Open(len(sizes), 1<<30)
		for i, d := range devices {
			devices[i] = logged{d, &log}
		}
		f := NewFabric(cpu.Host(1<<30), devices, new(Ledger))
		b := f.Begin()
		var pieces []Piece
		var sent [][]byte
		for id, size := range sizes {
			at := func(on int) device.Access {
				return device.Access{Device: on, Buffer: b.Lease(on, int64(size)).Buffer, Strides: []int{1}}
			}
			pieces = append(pieces, Piece{[]int{size}, at(device.Host), at(id)})
			sent = append(sent, bytes.Repeat([]byte{byte(id), 100, 200}, size/3+1)[:size])
			devices[id].Upload(spanOf(pieces[id].From, size, 1), sent[id])
		}
		b.Move(pieces, kernel.Uint8, Purpose{})
		if err := b.Flush(); err != nil || log.String() != want {
			t.Errorf("messages of %v bytes: the downloads and waits are %s, want %s; error %v", sizes, log.String(), want, err)
		}
		for id, size := range sizes {
			got, host := make([]byte, size), f.Device(device.Host)
			host.Download(got, spanOf(pieces[id].To, size, 1))
			if err := host.Finish(host.Record()); err != nil || !bytes.Equal(got, sent[id]) {
				t.Errorf("the message of %d bytes has changed; error %v", size, err)
			}
		}
		b.Close(false)
		if err := f.Close(); err != nil {
			t.Error(err)
		}
	}
}
