package dynlib

import (
	"runtime"
	"unsafe"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

// Open loads a library by its path, or by its name from the system's folders.
func Open(name string) (Library, error) {
	runtime.LockOSThread() // the reason for a failure is kept by thread, and fetched by a second call
	defer runtime.UnlockOSThread()
	handle, err := purego.Dlopen(name, purego.RTLD_LAZY|purego.RTLD_LOCAL)
	return Library{handle}, err
}

func (l Library) symbol(name string) (uintptr, error) {
	runtime.LockOSThread() // as in Open
	defer runtime.UnlockOSThread()
	return purego.Dlsym(l.handle, name)
}

// File returns the path of the library that holds f, or nothing if the system does not say.
func (f *Function) File() string {
	var dladdr Function
	if (Library{purego.RTLD_DEFAULT}).Bind(map[string]*Function{"dladdr": &dladdr}) != nil {
		return ""
	}
	var info struct {
		file *byte
		_    [3]uintptr
	}
	dladdr.Call(f.address, uintptr(unsafe.Pointer(&info)))
	return unix.BytePtrToString(info.file)
}
