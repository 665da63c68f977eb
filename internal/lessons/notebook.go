package lessons

import (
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
)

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

// object is a JSON object.
type object = map[string]any

// notebookCells are the cells of a notebook, in version 4.5 of its format.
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
