package main

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"runtime"
	"slices"
	"strings"

	"github.com/xrepl-go/xrepl/cuda"
	"github.com/xrepl-go/xrepl/internal/cpu/blas"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/display"
	"github.com/xrepl-go/xrepl/internal/job"
	"github.com/xrepl-go/xrepl/internal/machine"
	"github.com/xrepl-go/xrepl/internal/mpi"
	"github.com/xrepl-go/xrepl/internal/terminal"
)

// nextLine goes on with a finding under its first line.
const nextLine = "\n           "

var routeTexts = map[device.Route]string{
	device.Direct: "direct: a kernel reads the other's memory",
	device.Paired: "by copies from device to device",
	device.Relay:  "through host memory",
}

// doctor reports what the machine has and lacks. It fails only if the chosen devices do not open.
func doctor(c terminal.Console, in invocation) error {
	style := c.Style()
	fmt.Fprintf(c.Out, "%s\n%s\n", versionLine, style.Strong("CUDA"))
	if report := cuda.Discover(); runtime.GOOS == "linux" {
		reportCUDA(c.Out, report)
	} else { // no library would be of use
		writeFinding(c.Out, "driver", "", report.Driver.Err)
	}
	fmt.Fprintf(c.Out, "\n%s\n  %-8s %s\n", style.Strong("CPU"), "BLAS", describeBLAS(blas.Find()))

	m, err := machine.Open(in.devices, in.memory)
	if err != nil {
		return fmt.Errorf("xrepl: %w", err)
	}
	fmt.Fprintf(c.Out, "\n%s\n", style.Strong("MPI"))
	reportMPI(c.Out, m.Ranks)
	all := append(slices.Clone(m.Devices), m.Host)
	infos := make([]device.Info, len(all))
	for i, d := range all {
		infos[i] = d.Info()
	}
	fmt.Fprintf(c.Out, "\n%s %s\n%s", style.Strong("Devices:"), m.Choice, display.Devices(infos, style))
	if len(m.Devices) > 1 {
		fmt.Fprintf(c.Out, "\n%s\n", style.Strong("Peer links"))
		reportLinks(c.Out, m.Devices)
	}
	for _, d := range all {
		err = errors.Join(err, d.Close())
	}
	return err
}

// writeFinding shows what was found, or an error, whose clauses end with its remedy and read best on lines of their own.
func writeFinding(w io.Writer, subject, found string, err error) {
	if err != nil {
		found = strings.ReplaceAll(err.Error(), "; ", nextLine)
	}
	fmt.Fprintf(w, "  %-8s %s\n", subject, found)
}

func reportCUDA(w io.Writer, r cuda.Report) {
	finding := func(subject, found string, err error) { writeFinding(w, subject, found, err) }
	finding("driver", fmt.Sprintf("CUDA %s, at %s", r.Driver.Version, r.Driver.Path), r.Driver.Err)
	if r.GPUErr != nil {
		finding("GPUs", "", r.GPUErr)
	}
	for i, gpu := range r.GPUs {
		text := fmt.Sprintf("%s, %s, %s", gpu.Name, gpu.Architecture, display.Bytes(gpu.Memory))
		if len(gpu.Peers) > 0 {
			text += fmt.Sprint(", peer access to the GPUs ", gpu.Peers)
		} else if len(r.GPUs) > 1 {
			text += ", no peer access"
		}
		finding(fmt.Sprint("GPU ", i), text, nil)
	}
	library := func(name string, l cuda.Library) { finding(name, l.Version+", at "+l.Path, l.Err) }
	library("NVRTC", r.NVRTC)
	library("cuBLAS", r.CuBLAS)
	library("cuFFT", r.CuFFT)
	library("NCCL", r.NCCL)
	finding("binding", r.Binding, nil)
	finding("kernels", "kept in "+r.Cache, r.CacheErr)
}

func describeBLAS(l *blas.Library) string {
	switch {
	case l.Path != "":
		return l.Version + ", at " + l.Path
	case runtime.GOOS == "windows": // where xrepl loads none
		return blas.Fallback()
	}
	return blas.Fallback() + ", since no OpenBLAS is on the library path or under CONDA_PREFIX" + nextLine +
		"for faster matrix products, run `apt install libopenblas0` or `conda install libopenblas`"
}

// reportMPI lists a job's ranks, or without one says which library the mpirun on the PATH would get.
func reportMPI(w io.Writer, ranks []job.Member) {
	if ranks == nil {
		library, err := mpi.Load()
		writeFinding(w, "library", fmt.Sprint(library), err)
	}
	for rank, m := range ranks {
		fmt.Fprintf(w, "  rank %-3d process %d on %s, with %s\n", rank, m.Process, m.Host, m.Library)
	}
}

// reportLinks says how each device gets the others' data, in one line if that is the same for all.
func reportLinks(w io.Writer, devices []device.Device) {
	var lines []string
	used := map[string]bool{}
	for _, to := range devices {
		sources := map[string][]string{}
		for _, from := range devices {
			if from != to {
				route := describeRoute(from.Info(), to)
				sources[route], used[route] = append(sources[route], from.Info().Name), true
			}
		}
		for _, route := range slices.Sorted(maps.Keys(sources)) {
			lines = append(lines, fmt.Sprintf("%s from %s  %s", to.Info().Name, strings.Join(sources[route], ", "), route))
		}
	}
	if len(used) == 1 {
		for route := range used {
			lines = []string{"every pair  " + route}
		}
	}
	for _, line := range lines {
		fmt.Fprintln(w, "  "+line)
	}
}

func describeRoute(from device.Info, to device.Device) string {
	if from.Rank != to.Info().Rank {
		return "from rank to rank, by " + from.Carrier
	}
	return routeTexts[to.RouteFrom(from.ID)]
}
