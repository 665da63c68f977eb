package clique

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// A header is text such as "float32 2 5", padded with zeros to this many bytes.
const headerBytes = 1024

// Exchange sends src to one rank and receives from one. A negative rank is nobody.
func (m *Member) Exchange(name string, src *engine.Array, to, from int) (result *engine.Array, err error) {
	if (to == m.rank) != (from == m.rank) {
		return nil, fmt.Errorf("deadlock: rank %d waits for itself", m.rank)
	}
	if to < 0 && from < 0 {
		return nil, nil
	}
	err = m.call(name, func(c *call) {
		var sends, receives []device.Message
		var told []buffer
		if to >= 0 {
			told = []buffer{c.copyOf(src)}
			sends = []device.Message{{Peer: to, Span: told[0].span}}
		}
		nobody := func(rank int) bool { return rank < 0 }
		for _, h := range c.announce(told, slices.DeleteFunc([]int{to}, nobody), slices.DeleteFunc([]int{from}, nobody)) {
			out := c.empty(h.dtype, h.shape)
			c.result, receives = out.array, []device.Message{{Peer: from, Span: out.span}}
		}
		c.transfer(sends, receives)
		result = c.result
	})
	return result, err
}

// cut returns messages of the next counts[i] rows for each peer.
func (b buffer) cut(peers, counts []int) (messages []device.Message) {
	first := 0
	for i, peer := range peers {
		messages, first = append(messages, device.Message{Peer: peer, Span: b.rows(first, counts[i])}), first+counts[i]
	}
	return messages
}

// deal sends the next counts[i] rows to each rank of to. It returns the rows that come from others, joined, and their counts.
func (c *call) deal(in buffer, to, counts, from []int) (out buffer, arrived []int) {
	told := make([]buffer, len(to))
	for i := range told {
		told[i] = buffer{dtype: in.dtype, shape: slices.Concat(counts[i:i+1], in.shape[1:])}
	}
	heard, rows := c.announce(told, to, from), 0
	for i, h := range heard {
		if len(h.shape) == 0 || h.dtype != heard[0].dtype || !slices.Equal(h.shape[1:], heard[0].shape[1:]) {
			c.err = fmt.Errorf("rank %d sends %v%v and rank %d sends %v%v, which must be rows of one dtype and shape",
				from[0], heard[0].dtype, heard[0].shape, from[i], h.dtype, h.shape)
			break
		}
		arrived, rows = append(arrived, h.shape[0]), min(rows+h.shape[0], 2*plan.MaxElements)
	}
	if c.err != nil {
		return buffer{}, nil
	}
	if len(heard) > 0 {
		out = c.empty(heard[0].dtype, slices.Concat([]int{rows}, heard[0].shape[1:]))
	}
	c.transfer(in.cut(to, counts), out.cut(from, arrived))
	return out, arrived
}

// announce tells each rank of to the dtype and shape of a buffer, and returns those that the ranks of from tell.
func (c *call) announce(told []buffer, to, from []int) []buffer {
	text := make([]byte, (len(to)+len(from))*headerBytes)
	for i, b := range told {
		copy(text[i*headerBytes:], b.dtype.String()+" "+strings.Trim(fmt.Sprint(b.shape), "[]"))
	}
	headers := c.upload(text)
	messages := headers.cut(slices.Concat(to, from), slices.Repeat([]int{headerBytes}, len(to)+len(from)))
	c.transfer(messages[:len(to)], messages[len(to):])
	c.do(func(op *engine.Op) error {
		return op.Stream(headers.array, exchange.Overhead, text, func(int, []byte) error { return nil })
	})
	heard := make([]buffer, len(from))
	for i := 0; i < len(from) && c.err == nil; i++ {
		var ok bool
		header := text[(len(to)+i)*headerBytes:][:headerBytes]
		if heard[i], ok = parse(header); !ok {
			c.err = fmt.Errorf(`rank %d has sent %.24q where a header such as "float32 2 5" belongs`, from[i], bytes.TrimRight(header, "\x00"))
		}
	}
	if c.err != nil {
		return nil
	}
	return heard
}

func (c *call) upload(data []byte) buffer {
	return c.buffer(kernel.Uint8, []int{len(data)}, func(op *engine.Op, f engine.Form) (*engine.Array, error) {
		return op.Upload(f, data, kernel.Uint8, exchange.Overhead)
	})
}

// parse reads the dtype and the shape in a header.
func parse(header []byte) (b buffer, ok bool) {
	name, lengths, _ := strings.Cut(string(bytes.TrimRight(header, "\x00")), " ")
	for b.dtype < kernel.NumDTypes && b.dtype.String() != name {
		b.dtype++
	}
	for text := range strings.FieldsSeq(lengths) {
		length, err := strconv.Atoi(text)
		if err != nil {
			return b, false
		}
		b.shape = append(b.shape, length)
	}
	return b, b.dtype < kernel.NumDTypes && plan.CheckShape(b.shape) == nil
}
