package main

import (
	"log"
	"os"
	"path/filepath"
)

// subject is a section of the reference, and the files whose names it holds, in order.
type subject struct{ title, files string }

var subjects = []subject{
	{"Arrays and dtypes", "xarray/doc.go xarray/array.go xarray/dtype.go"},
	{"Devices and errors", "xarray/devices.go xarray/error.go"},
	{"Creation", "xarray/create.go xarray/spec.go xarray/random.go"},
	{"Layouts", "xarray/layout.go"},
	{"Placement and coherence", "xarray/blocks.go xarray/coherence.go xarray/mode.go"},
	{"Reading and printing", "xarray/read.go xarray/compare.go xarray/print.go"},
	{"Indexing and writing", "xarray/index.go xarray/write.go"},
	{"Views and shapes", "xarray/views.go xarray/copies.go xarray/shapes.go xarray/join.go"},
	{"Elementwise operations", "xarray/elementwise_gen.go xarray/elementwise.go"},
	{"Reductions and statistics", "xarray/reduce.go xarray/scan.go xarray/accumulate.go"},
	{"Sorting and searching", "xarray/sort.go"},
	{"Products and transforms", "xarray/matmul.go xarray/fourier.go"},
	{"Files", "xarray/files.go"},
	{"Measuring", "xarray/measure.go"},
	{"Running tasks", "xarray/task.go"},
	{"Writing kernels", "xarray/kernel.go xarray/team.go"},
	{"Collectives on whole arrays", "collective/doc.go collective/whole.go collective/option.go collective/alltoallv.go collective/plan.go"},
	{"Collectives rank by rank", "collective/run.go collective/clique.go collective/comm.go collective/comm_collectives.go collective/comm_send.go"},
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: reference REPOSITORY")
	}
	text, err := reference(os.Args[1])
	if err == nil {
		err = os.WriteFile(filepath.Join(os.Args[1], "docs", "reference.md"), []byte(text), 0o666)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func reference(root string) (string, error) {
	var entries []entry
	for _, folder := range []string{"xarray", "collective"} {
		more, err := read(root, folder)
		if err != nil {
			return "", err
		}
		entries = append(entries, more...)
	}
	return page(subjects, entries)
}
