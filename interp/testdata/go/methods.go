// The standard library sees the user's types, fields and methods.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"sort"
	"strings"
	"text/template"
)

type level int

func (l level) String() string               { return strings.Repeat("*", int(l)) }
func (l level) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

type base struct{ ID int }

func (b *base) Bump() int { b.ID++; return b.ID }

type job struct {
	base
	Level  level `json:"level"`
	hidden level
}

type byLevel []job

func (b byLevel) Len() int           { return len(b) }
func (b byLevel) Less(i, j int) bool { return b[i].Level < b[j].Level }
func (b byLevel) Swap(i, j int)      { b[i], b[j] = b[j], b[i] }

type failure struct{ cause error }

func (f *failure) Error() string { return "failed: " + f.cause.Error() }
func (f *failure) Unwrap() error { return f.cause }

type shout func([]byte)

func (s shout) Write(p []byte) (int, error) { s(p); return len(p), nil }

func main() {
	jobs := byLevel{{base{1}, 3, 1}, {base{2}, 1, 2}}
	sort.Sort(jobs)
	text, _ := json.Marshal(jobs)
	fmt.Printf("%v %+v %T %#v\n%s\n", jobs, &jobs[0], jobs, jobs[1], text)
	template.Must(template.New("").Parse("{{.Bump}} {{.Level}}\n")).Execute(os.Stdout, &jobs[0])
	err := fmt.Errorf("run: %w", &failure{io.EOF})
	var f *failure
	_, again := errors.AsType[*failure](err)
	fmt.Println(errors.As(err, &f), f, errors.Is(err, io.EOF), again)
	fmt.Fprint(shout(func(p []byte) { fmt.Println(strings.ToUpper(string(p))) }), "quiet")
	l := level(1)
	bound, expression := l.String, (*job).Bump
	l++
	fmt.Println(bound(), expression(&jobs[1]))
}
