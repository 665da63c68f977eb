package cpu

import (
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

func mapPages(bytes int) ([]byte, error) {
	address, err := windows.VirtualAlloc(0, uintptr(bytes), windows.MEM_RESERVE|windows.MEM_COMMIT, windows.PAGE_READWRITE)
	if err != nil {
		return nil, err
	}
	return elements[byte](unsafe.Add(nil, address), bytes), nil
}

func unmapPages(data []byte) error {
	return windows.VirtualFree(uintptr(start(data)), 0, windows.MEM_RELEASE)
}

func systemMemory() int64 {
	var kibibytes int64
	installed := windows.NewLazySystemDLL("kernel32.dll").NewProc("GetPhysicallyInstalledSystemMemory")
	_, _, _ = installed.Call(uintptr(unsafe.Pointer(&kibibytes))) // a failure leaves zero, for unknown
	return kibibytes << 10
}

func processorName() string { return os.Getenv("PROCESSOR_IDENTIFIER") }
