package gpu

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"unsafe"

	"github.com/xrepl-go/xrepl/cuda/internal/driver"
	"github.com/xrepl-go/xrepl/internal/device/queue"
	"github.com/xrepl-go/xrepl/internal/dynlib"
)

// hostModules has the kernels of each source that g++ has compiled, by their names.
var hostModules sync.Map

var (
	hostCompiler = sync.OnceValue(func() error { return compileForHost() })
	entryPoint   = regexp.MustCompile(`extern "C" __global__ void (?:__launch_bounds__\(\w+\) )?(\w+)`)
	forHost      = strings.NewReplacer(`extern "C" `, "",
		"extern __shared__ Line scratch_lines[];", "#define scratch_lines reinterpret_cast<Line*>(emulator::block.shared)")
)

// compileForHost compiles sources together, which is much quicker than apart, and loads them into this process.
// Undefined behaviour in a kernel then ends it, with a message.
func compileForHost(sources ...string) error {
	text := bytes.NewBufferString("#include \"emulator.h\"\n")
	modules, symbols := map[string]map[string]*dynlib.Function{}, map[string]*dynlib.Function{}
	for i, source := range sources {
		if _, known := hostModules.Load(source); known || modules[source] != nil {
			continue
		}
		modules[source] = map[string]*dynlib.Function{}
		fmt.Fprintf(text, "namespace m%d {\n%s\n}\n", i, forHost.Replace(source))
		for _, match := range entryPoint.FindAllStringSubmatch(source, -1) {
			name, f := strings.ToLower(match[1]), new(dynlib.Function) // RUN defines run
			fmt.Fprintf(text, "extern \"C\" void m%d_%s(emulator::Launch* l) { emulator::start<m%[1]d::%[2]s>(*l, m%[1]d::%[2]s); }\n", i, name)
			modules[source][name], symbols[fmt.Sprintf("m%d_%s", i, name)] = f, f
		}
	}
	if len(sources) > 0 && len(modules) == 0 {
		return nil
	}
	library, err := buildLibrary(text)
	if err == nil {
		err = library.Bind(symbols)
	}
	if err != nil {
		return err
	}
	for source, module := range modules {
		hostModules.Store(source, module)
	}
	return nil
}

func buildLibrary(text *bytes.Buffer) (dynlib.Library, error) {
	folder, err := os.MkdirTemp("", "emulator")
	if err != nil {
		return dynlib.Library{}, err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	path := filepath.Join(folder, "kernels.so")
	command := exec.Command(cmp.Or(os.Getenv("CXX"), "g++"), "-std=c++17", "-shared", "-fPIC", "-pipe", "-fno-gnu-unique", "-Wl,-Bsymbolic", "-Itestdata", "-w", "-ffp-contract=off",
		"-fsanitize=undefined,float-cast-overflow", "-fno-sanitize=null,vptr,pointer-overflow", "-fno-sanitize-recover=all", "-o", path, "-xc++", "-")
	command.Stdin = text
	if output, err := command.CombinedOutput(); err != nil {
		return dynlib.Library{}, fmt.Errorf("g++: %w: %.4000s", err, output)
	}
	return dynlib.Open(path)
}

// emulator is a driver whose GPU is this process. It runs kernels as testdata/emulator.h says, on one stream that does not block its caller.
type emulator struct {
	fake
	backwards bool // blocks and threads run from the last to the first

	stream  *queue.Queue
	buffers sync.Map // by address, with their guards
	handles sync.Map // modules and kernels
}

// emulated returns the configuration of an emulator, or skips the test.
func emulated(t testing.TB, backwards bool) Config {
	if err := hostCompiler(); err != nil {
		t.Skipf("this needs g++ and its sanitizer of undefined behaviour: %v", err)
	}
	e := &emulator{backwards: backwards, stream: queue.New("emulator")}
	c := e.config(1)
	c.Driver, c.Compiler = e, e
	return c
}

// Cubin leaves the work to LoadModule, since many modules are never loaded.
func (e *emulator) Cubin(source string, _ int) ([]byte, bool, error) {
	return []byte(source), true, nil
}

func (e *emulator) LoadModule(source []byte) (driver.Module, error) {
	if err := compileForHost(string(source)); err != nil {
		return 0, err
	}
	m, err := e.fake.LoadModule(nil)
	kernels, _ := hostModules.Load(string(source))
	e.handles.Store(m, kernels)
	return m, err
}

func (e *emulator) Kernel(m driver.Module, name string) (driver.Kernel, error) {
	kernels, _ := e.handles.Load(m)
	f := kernels.(map[string]*dynlib.Function)[name]
	if f == nil {
		return 0, fmt.Errorf("the module has no kernel %s", name)
	}
	k := driver.Kernel(uintptr(unsafe.Pointer(f)))
	e.handles.Store(k, f)
	return k, nil
}

func (e *emulator) Launch(k driver.Kernel, blocks, threads int, argument []byte, s driver.Stream) error {
	return e.LaunchShared(k, blocks, threads, 0, argument, s)
}

func (e *emulator) LaunchShared(k driver.Kernel, blocks, threads, sharedBytes int, argument []byte, _ driver.Stream) error {
	if err := checkGrid(blocks, threads, sharedBytes, argument); err != nil {
		return err
	}
	f, _ := e.handles.Load(k)
	launch := &struct {
		argument *byte
		numbers  [5]int
		failure  [80]byte
	}{argument: &bytes.Clone(argument)[0], numbers: [5]int{len(argument), blocks, threads, sharedBytes}}
	if e.backwards {
		launch.numbers[4] = 1
	}
	e.stream.Submit(func() error {
		if f.(*dynlib.Function).Call(uintptr(unsafe.Pointer(launch))); launch.failure[0] != 0 {
			return errors.New(dynlib.String(launch.failure[:]))
		}
		return nil
	})
	return nil
}

var guard = bytes.Repeat([]byte{0xa5}, 256)

func (e *emulator) Alloc(n int64) (driver.Address, error) {
	memory := bytes.Repeat(guard[:1], int(n)+2*len(guard))
	a := driver.Address(uintptr(unsafe.Pointer(&memory[len(guard)])))
	e.buffers.Store(a, memory)
	return a, nil
}

func (e *emulator) Free(a driver.Address) error {
	memory, _ := e.buffers.LoadAndDelete(a)
	if !bytes.HasPrefix(memory.([]byte), guard) || !bytes.HasSuffix(memory.([]byte), guard) {
		return errors.New("a kernel has written outside a buffer")
	}
	return nil
}

// access queues the use of some bytes of a buffer.
func (e *emulator) access(a driver.Address, n int, use func([]byte)) error {
	for start, memory := range e.buffers.Range {
		content := memory.([]byte)[len(guard) : len(memory.([]byte))-len(guard)]
		if offset := int(a - start.(driver.Address)); offset >= 0 && offset+n <= len(content) {
			e.stream.Submit(func() error { use(content[offset : offset+n]); return nil })
			return nil
		}
	}
	return fmt.Errorf("no buffer has %d bytes at %#x", n, a)
}

func (e *emulator) Upload(dst driver.Address, src []byte, _ driver.Stream) error {
	src = bytes.Clone(src)
	return e.access(dst, len(src), func(to []byte) { copy(to, src) })
}

func (e *emulator) Download(dst []byte, src driver.Address, _ driver.Stream) error {
	return e.access(src, len(dst), func(from []byte) { copy(dst, from) })
}

func (e *emulator) Fill(dst driver.Address, value byte, n int64, _ driver.Stream) error {
	return e.access(dst, int(n), func(to []byte) { copy(to, bytes.Repeat([]byte{value}, len(to))) })
}

func (e *emulator) FinishStream(driver.Stream) error { return e.stream.Finish(e.stream.Record()) }

func (e *emulator) FinishEvent(driver.Event) error { return e.FinishStream(0) }
