package gpu

import (
	"sync"
	"testing"
	"time"

	"github.com/xrepl-go/xrepl/cuda/internal/driver"
	"github.com/xrepl-go/xrepl/cuda/internal/nvrtc"
	"github.com/xrepl-go/xrepl/cuda/internal/render"
	"github.com/xrepl-go/xrepl/internal/cpu"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

var hardware = sync.OnceValues(func() (Config, error) {
	library, err := driver.Load()
	if err != nil {
		return Config{}, err
	}
	c := Config{Driver: library.Driver, Tuning: render.Default, ProbeTimeout: 10 * time.Second}
	if c.GPUs, err = library.Count(); err != nil {
		return c, err
	}
	compiler, err := nvrtc.Find(nvrtc.Need{Driver: library.Version()})
	if err != nil {
		return c, err
	}
	folder, _ := nvrtc.CacheFolder()
	c.Compiler = nvrtc.NewCache(compiler, folder)
	_, err = library.RetainPrimary(0) // or each test would pay for a context
	return c, err
})

// onGPU returns the configuration of this machine's GPUs, or skips the test.
func onGPU(t testing.TB) Config {
	c, err := hardware()
	if err != nil {
		t.Skipf("this needs a GPU: %v", err)
	}
	return c
}

func open(t testing.TB, c Config, count int) []device.Device {
	t.Helper()
	c.Count = count
	devices, err := Open(c)
	must(t, err)
	t.Cleanup(func() {
		for _, d := range devices {
			must(t, d.Close())
		}
	})
	return devices
}

// openCPU returns the device that a GPU's results are held against.
func openCPU(t testing.TB) device.Device {
	d := cpu.Open(1, 1<<32)[0]
	t.Cleanup(func() { must(t, d.Close()) })
	return d
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func alloc(t testing.TB, d device.Device, bytes int) device.Span {
	t.Helper()
	b, err := d.Alloc(int64(bytes))
	must(t, err)
	return device.Span{Buffer: b, Bytes: int64(bytes)}
}

func upload(t testing.TB, d device.Device, data []byte) device.Span {
	t.Helper()
	s := alloc(t, d, len(data))
	d.Upload(s, data)
	return s
}

func download(t testing.TB, d device.Device, s device.Span) []byte {
	t.Helper()
	data := make([]byte, s.Bytes)
	d.Download(data, s)
	must(t, d.Finish(d.Record()))
	return data
}

// call carries out a routine, and waits for it.
func call(t testing.TB, d device.Device, r device.Routine) {
	t.Helper()
	bytes, _, err := d.Prepare(r)
	must(t, err)
	scratch := alloc(t, d, int(bytes)+1)
	d.Call(r, scratch.Buffer)
	must(t, d.Finish(d.Record()))
	d.Free(scratch.Buffer)
}

// compile returns a compiled launch over one box, whose operands lie in those spans of d.
func compile(t testing.TB, d device.Device, p *kernel.Program, b device.Box, spans []device.Span, scalars ...kernel.Scalar) *device.Launch {
	t.Helper()
	for i := range min(len(spans), len(b.Operands)) {
		b.Operands[i].Device, b.Operands[i].Buffer = d.Info().ID, spans[i].Buffer
	}
	l := &device.Launch{Program: p, Scalars: scalars, Boxes: []device.Box{b}}
	_, err := d.Compile(l)
	must(t, err)
	return l
}
