package lessons

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"mime"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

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

// WriteNotebooks writes a notebook for each lesson, and lists them. It replaces no file.
func (c *Course) WriteNotebooks(folder string, out io.Writer) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	var kept []string
	for _, l := range c.selection() {
		text, err := l.notebook()
		if err != nil {
			return err
		}
		name := filepath.Join(folder, strings.TrimSuffix(l.file, path.Ext(l.file))+".ipynb")
		if err := create(name, text); errors.Is(err, fs.ErrExist) {
			if old, _ := os.ReadFile(name); !bytes.Equal(old, text) {
				kept = append(kept, name)
				continue
			}
		} else if err != nil {
			return err
		}
		fmt.Fprintln(out, name)
	}
	if kept != nil {
		return fmt.Errorf("not replaced, since someone's work may be in there: %s\nTo get a new notebook, rename the old one or choose another folder", and(kept))
	}
	return nil
}

func create(name string, content []byte) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(name))
	}
	return nil
}

// object is one of JSON.
type object = map[string]any

// notebookCells are those of nbformat 4.5.
type notebookCells []object

func (n *notebookCells) add(kind, source string, metadata object) {
	if strings.TrimSpace(source) == "" {
		return
	}
	cell := object{"cell_type": kind, "id": fmt.Sprint("cell-", len(*n)+1), "metadata": metadata, "source": source}
	if kind == "code" {
		cell["execution_count"], cell["outputs"] = nil, []object{}
	}
	*n = append(*n, cell)
}

func (n *notebookCells) text(markdown string) {
	n.add("markdown", strings.TrimSpace(markdown), object{})
}

const notebookAdvice = "Run the next cell first, also after a restart of the kernel. A line such as `%page 2` says which page the cells from there on belong to."

func (l *lesson) notebook() ([]byte, error) {
	packed, err := l.pack()
	if err != nil {
		return nil, err
	}
	var cells notebookCells
	cells.text("# " + l.title + "\n\n" + l.intro + notebookAdvice)
	cells.add("code", "// Run this cell first. It holds the lesson's checks.\n%lesson "+packed, object{"jupyter": object{"source_hidden": true}})
	for i, p := range l.pages {
		cells.page(p, fmt.Sprintf("%%page %d\n", i+1))
	}
	for _, cell := range cells {
		if cell["cell_type"] == "markdown" {
			cell["source"] = l.withPictures(cell["source"].(string))
		}
	}
	var text bytes.Buffer
	err = writeJSON(&text, object{"nbformat": 4, "nbformat_minor": 5, "cells": cells, "metadata": object{
		"kernelspec": object{"name": "xrepl", "display_name": "xrepl", "language": "go"}, "language_info": object{"name": "go"},
	}})
	return text.Bytes(), err
}

var pictureLink = regexp.MustCompile(`(!\[[^]]*\]\()([^)\s]+)`)

// withPictures puts the pictures of the lesson's folder into their links.
func (l *lesson) withPictures(markdown string) string {
	return pictureLink.ReplaceAllStringFunc(markdown, func(link string) string {
		parts := pictureLink.FindStringSubmatch(link)
		kind := mime.TypeByExtension(path.Ext(parts[2]))
		picture, err := fs.ReadFile(l.folder, path.Clean(parts[2]))
		if err != nil || !strings.HasPrefix(kind, "image/") { // such as an address
			return link
		}
		return parts[1] + "data:" + kind + ";base64," + base64.StdEncoding.EncodeToString(picture)
	})
}

// page adds a page, whose first cell of code starts with an opening.
func (n *notebookCells) page(p *page, opening string) {
	heading := "## " + p.title + "\n\n"
	if p.kind == exercise {
		n.text(heading + p.body.markdown() + "\n\n" + p.given.markdown())
		n.add("code", opening+"// Answer here, or in new cells below. There are %hint and %solution.\n", object{})
		return
	}
	for i, part := range p.body.parts {
		if p.asksAbout(i) {
			n.text(heading + part.text + fenced(part.code) + "Write your answer after `%guess`, and then try it.")
			n.add("code", opening+"%guess ", object{})
			opening = ""
		} else {
			n.text(heading + part.text)
		}
		metadata := object{}
		if part.output != "" { // it may show an error, at which "Run All" must not stop
			metadata["tags"] = []string{"raises-exception"}
		}
		if part.code != "" {
			n.add("code", opening+part.code, metadata)
		}
		heading, opening = "", ""
	}
}
