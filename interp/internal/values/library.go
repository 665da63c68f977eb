package values

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"reflect"
	"regexp"
	"strings"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/xrepl-go/xrepl/internal/checkpoint"
	"github.com/xrepl-go/xrepl/internal/plan"
	"github.com/xrepl-go/xrepl/xarray"
)

// A row turns the variable at an address into text, and back.
type row struct {
	save func(unsafe.Pointer) (string, error)
	load func(unsafe.Pointer, string) error
}

// library has the types with private fields that can be saved through what their packages export.
var library = map[reflect.Type]row{
	reflect.TypeFor[xarray.Layout]():   rowOf(saveLayout, loadLayout), // whose only field is a plan.Layout
	reflect.TypeFor[time.Time]():       rowOf(saveTime, loadTime),
	reflect.TypeFor[*time.Location]():  rowOf(saveLocation, loadLocation),
	reflect.TypeFor[big.Int]():         rowOf((*big.Int).GobEncode, (*big.Int).GobDecode),
	reflect.TypeFor[big.Rat]():         rowOf((*big.Rat).GobEncode, (*big.Rat).GobDecode),
	reflect.TypeFor[big.Float]():       rowOf((*big.Float).GobEncode, (*big.Float).GobDecode),
	reflect.TypeFor[rand.PCG]():        rowOf((*rand.PCG).MarshalBinary, (*rand.PCG).UnmarshalBinary),
	reflect.TypeFor[rand.ChaCha8]():    rowOf((*rand.ChaCha8).MarshalBinary, (*rand.ChaCha8).UnmarshalBinary),
	reflect.TypeFor[regexp.Regexp]():   rowOf(saveRegexp, (*regexp.Regexp).UnmarshalText),
	reflect.TypeFor[strings.Builder](): bufferRow((*strings.Builder).String, (*strings.Builder).Write),
	reflect.TypeFor[bytes.Buffer]():    bufferRow((*bytes.Buffer).String, (*bytes.Buffer).Write),
	reflect.TypeFor[atomic.Bool]():     atomicRow((*atomic.Bool).Load, (*atomic.Bool).Store),
	reflect.TypeFor[atomic.Int32]():    atomicRow((*atomic.Int32).Load, (*atomic.Int32).Store),
	reflect.TypeFor[atomic.Int64]():    atomicRow((*atomic.Int64).Load, (*atomic.Int64).Store),
	reflect.TypeFor[atomic.Uint32]():   atomicRow((*atomic.Uint32).Load, (*atomic.Uint32).Store),
	reflect.TypeFor[atomic.Uint64]():   atomicRow((*atomic.Uint64).Load, (*atomic.Uint64).Store),
}

func rowOf[T any](save func(*T) ([]byte, error), load func(*T, []byte) error) row {
	return row{
		func(at unsafe.Pointer) (string, error) { text, err := save((*T)(at)); return string(text), err },
		func(at unsafe.Pointer, text string) error { return load((*T)(at), []byte(text)) },
	}
}

func bufferRow[T any](content func(*T) string, write func(*T, []byte) (int, error)) row {
	return rowOf(
		func(b *T) ([]byte, error) { return []byte(content(b)), nil },
		func(b *T, text []byte) error { _, err := write(b, text); return err },
	)
}

func atomicRow[T, V any](load func(*T) V, store func(*T, V)) row {
	return rowOf(func(a *T) ([]byte, error) { return json.Marshal(load(a)) }, func(a *T, text []byte) error {
		var value V
		err := json.Unmarshal(text, &value)
		store(a, value)
		return err
	})
}

func saveLayout(l *plan.Layout) ([]byte, error) { return checkpoint.MarshalLayout(*l) }

func loadLayout(l *plan.Layout, text []byte) (err error) {
	*l, err = checkpoint.UnmarshalLayout(text)
	return err
}

func saveRegexp(r *regexp.Regexp) ([]byte, error) {
	if again, _ := regexp.Compile(r.String()); !reflect.DeepEqual(r, again) {
		return nil, errors.New("it holds a regular expression that prefers the longest match")
	}
	return r.MarshalText()
}

const timeFormat = "%d %d %d %q" // seconds, nanoseconds, and the zone's offset and name

func saveTime(t *time.Time) ([]byte, error) {
	_, offset := t.Zone()
	return fmt.Appendf(nil, timeFormat, t.Unix(), t.Nanosecond(), offset, t.Location().String()), nil
}

// loadTime keeps the instant and the clock's reading, also on a machine that lacks the zone or lies in another.
func loadTime(t *time.Time, text []byte) error {
	var seconds, nanoseconds int64
	var offset int
	var name string
	if _, err := fmt.Sscanf(string(text), timeFormat, &seconds, &nanoseconds, &offset, &name); err != nil {
		return err
	}
	*t = time.Unix(seconds, nanoseconds).In(time.FixedZone(name, offset))
	if zone, err := time.LoadLocation(name); err == nil && name != "" {
		if _, there := t.In(zone).Zone(); there == offset {
			*t = t.In(zone)
		}
	}
	return nil
}

func saveLocation(zone **time.Location) ([]byte, error) {
	return saveTime(new(time.Unix(0, 0).In(*zone)))
}

func loadLocation(zone **time.Location, text []byte) error {
	var t time.Time
	err := loadTime(&t, text)
	*zone = t.Location()
	return err
}
