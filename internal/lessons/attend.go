package lessons

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"path"

	"github.com/xrepl-go/xrepl/internal/backstage"
	"github.com/xrepl-go/xrepl/interp"
)

// Attend lets a session run the notebooks that WriteNotebooks writes. It changes nothing until their first cell.
func Attend(session *interp.Session) {
	t := &tutor{session: backstage.Of(session)}
	t.session.AddMagics(
		backstage.Magic{Name: "%lesson", Usage: "DATA", Summary: "start a lesson; the first cell of its notebook", Run: t.unpack},
		backstage.Magic{Name: "%page", Usage: "N", Summary: "start a page of that lesson", Run: func(string) error {
			return errors.New("no lesson has been started; run the notebook's first cell, and then this one again")
		}})
}

// pack returns a lesson's files as one word: a zip archive in Base64, whose comment names the lesson. So a notebook
// needs no other file, and does not give its solutions away.
func (l *lesson) pack() (string, error) {
	files := [][2]string{{l.file, l.source}}
	if !l.machine.Preset() {
		files = append(files, [2]string{path.Clean(l.machine.Topology), l.machine.TopologyText})
	}
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for _, file := range files {
		to, err := w.Create(file[0])
		if err == nil {
			_, err = io.WriteString(to, file[1])
		}
		if err != nil {
			return "", err
		}
	}
	err := errors.Join(w.SetComment(l.file), w.Close())
	return base64.RawURLEncoding.EncodeToString(archive.Bytes()), err
}

func (t *tutor) unpack(data string) error {
	archive, _ := base64.RawURLEncoding.DecodeString(data) // a part of one is no archive
	files, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		return errors.New("this cell has been changed; undo that, or write the notebook again with xrepl learn --notebooks")
	}
	c, err := load(files, "", files.Comment)
	if err != nil {
		return err
	}
	l := c.lessons[0]
	if t.lesson == nil || t.lesson.source != l.source {
		if err := t.open(l); err != nil {
			return err
		}
		t.attach()
	}
	t.session.Print(fmt.Sprintf("Ready, on the devices %s.", l.machine.Devices))
	return nil
}
