package rtype

import (
	"encoding"
	"encoding/json"
	"fmt"
	"io"
	"reflect"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"
)

// A type may gain a String method in a later cell, after fmt has found that it has none. A compiled type cannot, so the
// runtime remembers that answer: in an itab, its record of whether a type has an interface's methods, and in a cache at
// each site of a type assertion or a type switch. Both must then be corrected. The runtime hands out only the itabs that
// say yes, so a new type pretends for a moment to have every method below, and keeps the itabs that it gets.

// asked are the interfaces that the standard library asserts a value to. Each has one method.
var asked = []reflect.Type{
	reflect.TypeFor[error](), reflect.TypeFor[fmt.Stringer](), reflect.TypeFor[fmt.GoStringer](),
	reflect.TypeFor[fmt.Formatter](), reflect.TypeFor[fmt.Scanner](),
	reflect.TypeFor[interface{ Is(error) bool }](), reflect.TypeFor[interface{ As(any) bool }](),
	reflect.TypeFor[interface{ Unwrap() error }](), reflect.TypeFor[interface{ Unwrap() []error }](),
	reflect.TypeFor[json.Unmarshaler](), reflect.TypeFor[encoding.TextUnmarshaler](), reflect.TypeFor[encoding.TextMarshaler](),
	reflect.TypeFor[io.ReaderFrom](), reflect.TypeFor[io.WriterTo](), reflect.TypeFor[io.StringWriter](),
}

// pretences has an entry of a method table for each of asked.
var pretences = sync.OnceValue(func() (list []method) {
	for _, face := range asked {
		m, code := face.Method(0), register(firstEntry())
		list = append(list, method{nameOffset(m.Name), typeOffset(m.Type), code, code})
	}
	return list
})

// itab repeats the runtime's.
type itab struct {
	_, typ *header // the interface and the type
	_      uint32
	code   unsafe.Pointer // of the method, or nil if the type lacks it
}

//go:linkname getitab runtime.getitab
func getitab(face, typ *header, canFail bool) *itab

//go:linkname codeAt reflect.resolveTextOff
func codeAt(typ *header, code offset) unsafe.Pointer

// module is the start of the runtime's moduledata.
//
//go:linkname module runtime.lastmoduledatap
var module *struct {
	_       uintptr
	_       [6][]byte
	_       [7]uintptr
	data    *uintptr // the initialised variables, among which the sites of assertions and switches lie
	dataEnd uintptr
}

// reserveAnswers returns the itabs of a type that has room for a method, but no methods or values yet.
func reserveAnswers(h *header) []*itab {
	u := h.uncommon()
	answers := make([]*itab, len(asked))
	for i, face := range asked {
		u.count, u.exported = 1, 1
		u.methods()[0] = pretences()[i]
		answers[i] = getitab(headerOf(face), h, false)
		answers[i].code = nil
	}
	u.count, u.exported = 0, 0
	return answers
}

// correct makes a type's itabs agree with its methods. If it has been used, sites may have cached them.
func correct(answers []*itab, used bool) {
	for i, answer := range answers {
		var code unsafe.Pointer
		if typ := answer.typ.reflected(); typ.Implements(asked[i]) {
			m, _ := typ.MethodByName(asked[i].Method(0).Name)
			code = codeAt(answer.typ, answer.typ.uncommon().methods()[m.Index].viaInterface)
		}
		if code != answer.code {
			atomic.StorePointer(&answer.code, code)
			if used {
				emptySites(answer.typ)
			}
		}
	}
}

// emptyCache is a site's cache with a mask of 0 and one free entry.
var emptyCache [4]uintptr

// emptySites empties the caches that have an answer for a type, at the sites that ask first for one of
// asked. An assertion's site is {cache, interface, true}, and a switch's is {cache, number of
// cases, interfaces...}. An entry of the cache starts with the type.
//
//go:nocheckptr
//go:norace
func emptySites(h *header) {
	const word, mostCases, assertionEntry, switchEntry = unsafe.Sizeof(uintptr(0)), 1 << 10, 2, 3
	var faces []uintptr
	for _, face := range asked {
		faces = append(faces, uintptr(unsafe.Pointer(headerOf(face))))
	}
	data := unsafe.Slice(module.data, (module.dataEnd-uintptr(unsafe.Pointer(module.data)))/word)
	for i := 2; i < len(data)-1; i++ {
		switch {
		case !slices.Contains(faces, data[i]):
		case data[i-1] < mostCases:
			emptySite(&data[i-2], switchEntry, h)
		case data[i+1] == 1:
			emptySite(&data[i-1], assertionEntry, h)
		}
	}
}

//go:nocheckptr
//go:norace
func emptySite(site *uintptr, entryWords uintptr, h *header) {
	const lowestAddress, largestMask = 1 << 16, 1<<20 - 1
	if *site < lowestAddress {
		return
	}
	// Other variables may look like a site, and hold a number where it has an address.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { _ = recover() }()
	cache := (*unsafe.Pointer)(unsafe.Pointer(site))
	start := (*uintptr)(atomic.LoadPointer(cache))
	if mask := *start; mask <= largestMask && mask&(mask+1) == 0 {
		if slices.Contains(unsafe.Slice(start, 1+(mask+1)*entryWords), uintptr(unsafe.Pointer(h))) {
			atomic.StorePointer(cache, unsafe.Pointer(&emptyCache))
		}
	}
}
