package driver

import (
	"errors"
	"unsafe"

	"github.com/xrepl-go/xrepl/internal/dynlib"
)

// Constants of cuda.h.
const (
	attributeCache    = 38
	attributeMajor    = 75
	attributeMinor    = 76
	pinnedPortable    = 1
	streamNonBlocking = 1
	eventNoTiming     = 2
)

// loaded is the binding that calls the library through purego. A CUdevice is its ordinal.
type loaded struct {
	init, version, count, name, uuid, totalMemory, attribute, canAccessPeer dynlib.Function
	retainPrimary, releasePrimary, newContext, destroyContext, setCurrent   dynlib.Function
	enablePeer, disablePeer                                                 dynlib.Function
	memoryInfo, alloc, free, allocPinned, freePinned                        dynlib.Function
	upload, download, copy, copyPeer, fill                                  dynlib.Function
	newStream, destroyStream, finishStream                                  dynlib.Function
	newEvent, destroyEvent, record, wait, finishEvent                       dynlib.Function
	loadModule, unloadModule, kernel, launch                                dynlib.Function
}

//go:uintptrescapes
func call(f *dynlib.Function, args ...uintptr) error { return check(f.Name, f.Call(args...)) }

// get calls a function that returns a value through its first argument, and has up to two more.
func get[T any](f *dynlib.Function, a, b uintptr) (T, error) {
	var value T
	err := call(f, uintptr(unsafe.Pointer(&value)), a, b)
	return value, err
}

func (d *loaded) Version() int {
	version, _ := get[int32](&d.version, 0, 0) // fails only for a nil pointer
	return int(version)
}

func (d *loaded) Count() (int, error) {
	count, err := get[int32](&d.count, 0, 0)
	return int(count), err
}

func (d *loaded) Describe(gpu int) (GPU, error) {
	const nameBytes = 256
	name, errName := get[[nameBytes]byte](&d.name, nameBytes, uintptr(gpu))
	uuid, errUUID := get[[16]byte](&d.uuid, uintptr(gpu), 0)
	memory, errMemory := get[int64](&d.totalMemory, uintptr(gpu), 0)
	major, errMajor := get[int32](&d.attribute, attributeMajor, uintptr(gpu))
	minor, errMinor := get[int32](&d.attribute, attributeMinor, uintptr(gpu))
	cache, errCache := get[int32](&d.attribute, attributeCache, uintptr(gpu))
	return GPU{dynlib.String(name[:]), uuid, memory, int(10*major + minor), int(cache)},
		errors.Join(errName, errUUID, errMemory, errMajor, errMinor, errCache)
}

func (d *loaded) CanAccessPeer(gpu, peer int) (bool, error) {
	can, err := get[int32](&d.canAccessPeer, uintptr(gpu), uintptr(peer))
	return can != 0, err
}

func (d *loaded) RetainPrimary(gpu int) (Context, error) {
	return get[Context](&d.retainPrimary, uintptr(gpu), 0)
}

func (d *loaded) ReleasePrimary(gpu int) error { return call(&d.releasePrimary, uintptr(gpu)) }

func (d *loaded) NewContext(gpu int) (Context, error) {
	return get[Context](&d.newContext, 0, uintptr(gpu))
}

func (d *loaded) DestroyContext(c Context) error { return call(&d.destroyContext, uintptr(c)) }

func (d *loaded) SetCurrent(c Context) error { return call(&d.setCurrent, uintptr(c)) }

func (d *loaded) EnablePeerAccess(peer Context) error { return call(&d.enablePeer, uintptr(peer), 0) }

func (d *loaded) DisablePeerAccess(peer Context) error { return call(&d.disablePeer, uintptr(peer)) }

func (d *loaded) FreeMemory() (int64, error) {
	var free, total int64
	err := call(&d.memoryInfo, uintptr(unsafe.Pointer(&free)), uintptr(unsafe.Pointer(&total)))
	return free, err
}

func (d *loaded) Alloc(bytes int64) (Address, error) {
	return get[Address](&d.alloc, uintptr(bytes), 0)
}

func (d *loaded) Free(a Address) error { return call(&d.free, uintptr(a)) }

func (d *loaded) AllocPinned(bytes int) ([]byte, error) {
	first, err := get[*byte](&d.allocPinned, uintptr(bytes), pinnedPortable)
	if err != nil {
		return nil, err
	}
	return unsafe.Slice(first, bytes), nil
}

func (d *loaded) FreePinned(memory []byte) error {
	return call(&d.freePinned, uintptr(unsafe.Pointer(&memory[0])))
}

func (d *loaded) Upload(dst Address, src []byte, s Stream) error {
	return call(&d.upload, uintptr(dst), uintptr(unsafe.Pointer(&src[0])), uintptr(len(src)), uintptr(s))
}

func (d *loaded) Download(dst []byte, src Address, s Stream) error {
	return call(&d.download, uintptr(unsafe.Pointer(&dst[0])), uintptr(src), uintptr(len(dst)), uintptr(s))
}

func (d *loaded) Copy(dst, src Address, bytes int64, s Stream) error {
	return call(&d.copy, uintptr(dst), uintptr(src), uintptr(bytes), uintptr(s))
}

func (d *loaded) CopyPeer(dst Address, to Context, src Address, from Context, bytes int64, s Stream) error {
	return call(&d.copyPeer, uintptr(dst), uintptr(to), uintptr(src), uintptr(from), uintptr(bytes), uintptr(s))
}

func (d *loaded) Fill(dst Address, value byte, bytes int64, s Stream) error {
	return call(&d.fill, uintptr(dst), uintptr(value), uintptr(bytes), uintptr(s))
}

func (d *loaded) NewStream() (Stream, error) { return d.streamOf(urgent) }

func (d *loaded) NewYieldingStream() (Stream, error) { return d.streamOf(yielding) }

func (d *loaded) streamOf(priority int) (Stream, error) {
	return get[Stream](&d.newStream, streamNonBlocking, uintptr(priority))
}

func (d *loaded) DestroyStream(s Stream) error { return call(&d.destroyStream, uintptr(s)) }

func (d *loaded) FinishStream(s Stream) error { return call(&d.finishStream, uintptr(s)) }

func (d *loaded) NewEvent() (Event, error) { return get[Event](&d.newEvent, eventNoTiming, 0) }

func (d *loaded) DestroyEvent(e Event) error { return call(&d.destroyEvent, uintptr(e)) }

func (d *loaded) Record(e Event, s Stream) error { return call(&d.record, uintptr(e), uintptr(s)) }

func (d *loaded) Wait(s Stream, e Event) error { return call(&d.wait, uintptr(s), uintptr(e), 0) }

func (d *loaded) FinishEvent(e Event) error { return call(&d.finishEvent, uintptr(e)) }

func (d *loaded) LoadModule(cubin []byte) (Module, error) {
	var m Module
	err := call(&d.loadModule, uintptr(unsafe.Pointer(&m)), uintptr(unsafe.Pointer(&cubin[0])))
	return m, err
}

func (d *loaded) UnloadModule(m Module) error { return call(&d.unloadModule, uintptr(m)) }

func (d *loaded) Kernel(m Module, name string) (Kernel, error) {
	var k Kernel
	text := []byte(name + "\x00")
	err := call(&d.kernel, uintptr(unsafe.Pointer(&k)), uintptr(m), uintptr(unsafe.Pointer(&text[0])))
	return k, err
}

func (d *loaded) Launch(k Kernel, blocks, threads int, argument []byte, s Stream) error {
	return d.LaunchShared(k, blocks, threads, 0, argument, s)
}

func (d *loaded) LaunchShared(k Kernel, blocks, threads, sharedBytes int, argument []byte, s Stream) error {
	first := &argument[0] // both escape to the heap, where nothing moves, and the call keeps them alive
	return call(&d.launch, uintptr(k), uintptr(blocks), 1, 1, uintptr(threads), 1, 1, uintptr(sharedBytes), uintptr(s),
		uintptr(unsafe.Pointer(&first)), 0)
}
