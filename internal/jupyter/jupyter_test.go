package jupyter

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/go-zeromq/zmq4"
	"github.com/go-zeromq/zmq4/security/null"
	"pgregory.net/rapid"
)

// The kernel as a whole is tested in cmd/xrepl, by Jupyter's own client.

func TestAConnectionFileThatIsUnclearIsRefused(t *testing.T) {
	const ports = `"shell_port": 1, "control_port": 2, "stdin_port": 3, "iopub_port": 4, "hb_port": 5`
	for text, want := range map[string]string{
		`{"ip": "127.0.0.1", "signature_scheme": "hmac-md5", ` + ports + `}`: `the signature scheme "hmac-md5" is neither`,
		`{"ip": "127.0.0.1", "transport": "udp", ` + ports + `}`:             `the transport "udp" is neither`,
		`{"ip": "127.0.0.1", "shell_port": 1}`:                               "hb_port above 0",
		`{` + ports + `}`:                                                    "it has no ip",
		`{"ip": `:                                                            "unexpected end",
	} {
		path := filepath.Join(t.TempDir(), "kernel.json")
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		if _, err := readConnection(path); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestTheKernelListensOnlyAtItsAddress(t *testing.T) {
	ch, err := connection{Transport: "tcp", IP: "127.0.0.1"}.open() // at any free ports
	if err != nil {
		t.Fatal(err)
	}
	defer ch.close()
	if got := fmt.Sprintln(ch.shell.Addr(), ch.control.Addr(), ch.stdin.Addr(), ch.iopub.Addr(), ch.heartbeat.Addr()); strings.Count(got, "127.0.0.1:") != 5 {
		t.Errorf("it listens at %s", got)
	}
}

func TestAClientThatClaimsAHugeFrameIsDroppedAndOthersGoOn(t *testing.T) {
	ch, err := connection{Transport: "tcp", IP: "127.0.0.1"}.open()
	if err != nil {
		t.Fatal(err)
	}
	defer ch.close()
	go ch.echo()
	address := ch.heartbeat.Addr().String()
	conn, err := net.Dial("tcp", address)
	if err == nil {
		defer conn.Close()
		_, err = zmq4.Open(conn, null.Security(), zmq4.Dealer, nil, false, nil)
	}
	if err == nil {
		_, err = conn.Write(binary.BigEndian.AppendUint64([]byte{longFlag}, 1<<60))
	}
	if err == nil {
		_, err = io.ReadAll(conn)
	}
	if err != nil {
		t.Fatal(err)
	}

	client := zmq4.NewDealer(t.Context(), zmq4.WithID(zmq4.SocketIdentity("client")))
	defer client.Close()
	beat := strings.Repeat("beat", 1000)
	if err := errors.Join(client.Dial("tcp://"+address), client.SendMulti(zmq4.NewMsgFromString([]string{"", beat}))); err != nil {
		t.Fatal(err)
	}
	if echo, err := client.Recv(); err != nil || string(echo.Bytes()) != beat {
		t.Errorf("got %d bytes, %v", len(echo.Bytes()), err)
	}
}

func TestAClientThatNeverGreetsIsDropped(t *testing.T) {
	t.Parallel()
	ch, err := connection{Transport: "tcp", IP: "127.0.0.1"}.open()
	if err != nil {
		t.Fatal(err)
	}
	defer ch.close()
	conn, err := net.Dial("tcp", ch.shell.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	if greeting, err := io.ReadAll(conn); len(greeting) != greetingBytes || err != nil {
		t.Errorf("got %d bytes, %v", len(greeting), err)
	}
}

func TestAnyChangeToAMessageBreaksItsSignature(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := newSigner(connection{Key: "key", Scheme: rapid.SampledFrom([]string{"hmac-sha256", "hmac-sha512"}).Draw(t, "scheme")})
		code := rapid.String().Draw(t, "code")
		frames := s.encode(nil, nil, "execute_request", object{"code": code}).Frames
		if r, err := s.decode(frames); err != nil || r.content.Code != code {
			t.Fatalf("got %q, %v", r.content.Code, err)
		}
		frame := rapid.SampledFrom(frames[1:]).Draw(t, "frame")
		frame[rapid.IntRange(0, len(frame)-1).Draw(t, "at")] ^= 1
		if _, err := s.decode(frames); err == nil || err.Error() != "its signature is wrong" {
			t.Fatalf("got %v", err)
		}
	})
}

func TestAStreamHandsOnAllItsTextInWholeCharacters(t *testing.T) {
	var pieces []string
	s, err := newStream(func(text string) { pieces = append(pieces, text) })
	if err != nil {
		t.Fatal(err)
	}
	defer s.file.Close()
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text")
		cut := rapid.IntRange(0, len(text)).Draw(t, "cut")
		pieces = nil
		for _, part := range []string{text[:cut], text[cut:]} {
			fmt.Fprint(s.file, part)
			s.flush()
		}
		if strings.Join(pieces, "") != text || !utf8.ValidString(strings.Join(pieces, " ")) {
			t.Fatalf("got %q", pieces)
		}
	})
}

func TestHistoryIsChosenByRangePatternAndCount(t *testing.T) {
	cells := []string{"a := 1", "b := a\n*2", "a.b", "aab"}
	for query, want := range map[historyQuery]string{
		{Access: "tail", Last: 1}:                   "[[1 4 aab]]",
		{Access: "tail", Last: 1, Output: true}:     "[[1 4 [aab <nil>]]]",
		{Access: "range", Start: 3}:                 "[[1 3 a.b] [1 4 aab]]",
		{Access: "range", Start: 1, Stop: 2}:        "[[1 1 a := 1]]",
		{Access: "range", Session: -1}:              "[]",
		{Access: "search", Pattern: "a.?"}:          "[[1 3 a.b]]",
		{Access: "search", Pattern: "*=*", Last: 1}: "[[1 2 b := a\n*2]]",
	} {
		if got := fmt.Sprint(query.choose(cells)); got != want {
			t.Errorf("%+v: got %s, want %s", query, got, want)
		}
	}
}

func TestTheKernelGoesWhereJupyterLooks(t *testing.T) {
	for _, c := range []struct{ system, variable, want string }{
		{"linux", "UNRELATED", "/home/.local/share/jupyter"},
		{"linux", "XDG_DATA_HOME", "/set/jupyter"},
		{"darwin", "XDG_DATA_HOME", "/home/Library/Jupyter"},
		{"windows", "APPDATA", "/set/jupyter"},
		{"darwin", "JUPYTER_DATA_DIR", "/set"},
	} {
		for name, value := range map[string]string{"HOME": "/home", "USERPROFILE": "/home", "XDG_DATA_HOME": "", "JUPYTER_DATA_DIR": ""} {
			t.Setenv(name, value)
		}
		t.Setenv(c.variable, "/set")
		if got, err := dataFolder(c.system); err != nil || filepath.ToSlash(got) != c.want {
			t.Errorf("%v: got %s, %v", c, got, err)
		}
	}
}
