package mpi

import (
	"errors"
	"fmt"
	"strings"
	"unsafe"

	"github.com/xrepl-go/xrepl/internal/dynlib"
)

// abi is the values of the constants in a library's mpi.h.
type abi struct {
	world, errorsReturn, byteType, floatType, sum uintptr
	noStatuses, serialized                        uintptr
	requestBytes                                  int
}

var (
	mpichABI = abi{
		world: 0x44000000, errorsReturn: 0x54000001, byteType: 0x4c00010d, floatType: 0x4c00040a, sum: 0x58000003,
		noStatuses: 1, serialized: 2, requestBytes: 4,
	}
	standardABI = abi{
		world: 0x101, errorsReturn: 0x143, byteType: 0x247, floatType: 0x210, sum: 0x21, serialized: 2048, requestBytes: 8,
	}
)

// Library is a loaded MPI.
type Library struct {
	Path    string
	Version string // "Open MPI v5.0.8"

	abi
	loaded                                                dynlib.Library
	initThread, finalize, rank, size, setHandler, explain dynlib.Function
	isend, irecv, testSome, allreduce, alltoall, barrier  dynlib.Function
}

// String returns the version and the path.
func (l *Library) String() string { return l.Version + ", at " + l.Path }

func load(name string) (*Library, error) {
	defer keepSignalHandlers()()
	loaded, err := dynlib.Open(name)
	if err != nil {
		return nil, err
	}
	l := &Library{loaded: loaded}
	var version dynlib.Function
	if err := loaded.Bind(map[string]*dynlib.Function{
		"MPI_Get_library_version": &version, "MPI_Init_thread": &l.initThread, "MPI_Finalize": &l.finalize,
		"MPI_Comm_rank": &l.rank, "MPI_Comm_size": &l.size, "MPI_Comm_set_errhandler": &l.setHandler,
		"MPI_Error_string": &l.explain, "MPI_Isend": &l.isend, "MPI_Irecv": &l.irecv, "MPI_Testsome": &l.testSome,
		"MPI_Allreduce": &l.allreduce, "MPI_Alltoall": &l.alltoall, "MPI_Barrier": &l.barrier,
	}); err != nil {
		return nil, errors.New("it is no MPI library")
	}
	text, length := make([]byte, 8192), int32(0)
	version.Call(uintptr(unsafe.Pointer(&text[0])), uintptr(unsafe.Pointer(&length)))
	l.Path, l.Version = version.File(), shortVersion(dynlib.String(text))
	return l, l.identify()
}

func shortVersion(text string) string {
	text, _, _ = strings.Cut(text, "\n")
	text, _, _ = strings.Cut(text, ",")
	return strings.Join(strings.Fields(strings.Replace(text, "Version:", "", 1)), " ")
}

// identify finds the library's constants. A wrong guess would crash, so an unknown library is refused.
func (l *Library) identify() error {
	major, minor := int32(-1), int32(-1)
	if query := l.optional("MPI_Abi_get_version"); query != nil {
		query.Call(uintptr(unsafe.Pointer(&major)), uintptr(unsafe.Pointer(&minor)))
	}
	at := l.loaded.Address
	switch {
	case major == 1:
		l.abi = standardABI
		l.Version += ", standard ABI"
	case at("ompi_mpi_comm_world") != 0:
		l.abi = abi{
			world: at("ompi_mpi_comm_world"), errorsReturn: at("ompi_mpi_errors_return"), byteType: at("ompi_mpi_byte"),
			floatType: at("ompi_mpi_float"), sum: at("ompi_mpi_op_sum"), serialized: 2, requestBytes: 8,
		}
	case at("MPIR_Dup_fn") != 0: // part of MPICH's ABI, which Intel's, Cray's and MVAPICH share
		l.abi = mpichABI
	default:
		return fmt.Errorf("%s has the ABI of neither Open MPI nor MPICH, nor the standard one", l.Version)
	}
	return nil
}

func (l *Library) optional(name string) *dynlib.Function {
	f := new(dynlib.Function)
	if l.loaded.Bind(map[string]*dynlib.Function{name: f}) != nil {
		return nil
	}
	return f
}

// check turns what a function returned into an error.
func (l *Library) check(f *dynlib.Function, code int) error {
	if code == 0 {
		return nil
	}
	text, length := make([]byte, 1024), int32(0)
	l.explain.Call(uintptr(code), uintptr(unsafe.Pointer(&text[0])), uintptr(unsafe.Pointer(&length)))
	return fmt.Errorf("%s: %s", f.Name, strings.Join(strings.Fields(dynlib.String(text)), " "))
}
