package jupyter

import (
	"crypto/hmac"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"errors"
	"hash"
	"slices"
	"time"

	"github.com/go-zeromq/zmq4"
)

const (
	protocolVersion = "5.3"
	delimiter       = "<IDS|MSG>"
)

// object is the content of a message that the kernel sends.
type object = map[string]any

// request is a message from a client.
type request struct {
	route   [][]byte // back to the client
	header  json.RawMessage
	kind    string
	content content
}

// content has the fields of all the requests that the kernel reads.
type content struct {
	Code         string `json:"code"`
	Silent       bool   `json:"silent"`
	StoreHistory bool   `json:"store_history"`
	AllowStdin   bool   `json:"allow_stdin"`
	StopOnError  bool   `json:"stop_on_error"`
	Cursor       int    `json:"cursor_pos"` // in code points
	Value        string `json:"value"`
	Restart      bool   `json:"restart"`
	Comm         string `json:"comm_id"`
	historyQuery
}

// signer turns messages into frames and back.
type signer struct {
	key     []byte
	hash    func() hash.Hash
	session string
}

func newSigner(c connection) signer { return signer{[]byte(c.Key), schemes[c.Scheme], rand.Text()} }

// sign returns the signature of a header, its parent, metadata and content. Without a key it is empty.
func (s signer) sign(parts [][]byte) []byte {
	if len(s.key) == 0 {
		return nil
	}
	mac := hmac.New(s.hash, s.key)
	for _, part := range parts {
		mac.Write(part)
	}
	return hex.AppendEncode(nil, mac.Sum(nil))
}

func (s signer) decode(frames [][]byte) (request, error) {
	at := slices.IndexFunc(frames, func(frame []byte) bool { return string(frame) == delimiter })
	if at < 0 || len(frames) < at+6 {
		return request{}, errors.New("it lacks frames")
	}
	signature, parts := frames[at+1], frames[at+2:at+6]
	if len(s.key) > 0 && !hmac.Equal(signature, s.sign(parts)) {
		return request{}, errors.New("its signature is wrong")
	}
	var header struct {
		Kind string `json:"msg_type"`
	}
	r := request{route: frames[:at], header: parts[0], content: content{StoreHistory: true, StopOnError: true}}
	err := errors.Join(json.Unmarshal(parts[0], &header), json.Unmarshal(parts[3], &r.content))
	r.kind = header.Kind
	return r, err
}

func (s signer) encode(route [][]byte, parent json.RawMessage, kind string, body object) zmq4.Msg {
	header, _ := json.Marshal(object{ // both hold only text, numbers and lists of them
		"msg_id": rand.Text(), "msg_type": kind, "session": s.session, "username": "xrepl",
		"date": time.Now().UTC().Format("2006-01-02T15:04:05.000000Z"), "version": protocolVersion,
	})
	text, _ := json.Marshal(body)
	if parent == nil {
		parent = []byte("{}")
	}
	parts := [][]byte{header, parent, []byte("{}"), text}
	return zmq4.NewMsgFrom(slices.Concat(route, [][]byte{[]byte(delimiter), s.sign(parts)}, parts)...)
}
