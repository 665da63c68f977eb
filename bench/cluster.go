//go:build ignore

// Command cluster times jobs on the CPU devices of one machine: collectives beside MPI's own calls, a stencil beside one
// process, and the controller. It starts itself again for each part, and a part prints one number on each line.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"runtime/pprof"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/xrepl-go/xrepl/collective"
	"github.com/xrepl-go/xrepl/internal/cpu"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/dry"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/job"
	"github.com/xrepl-go/xrepl/internal/machine"
	"github.com/xrepl-go/xrepl/internal/mpi"
	"github.com/xrepl-go/xrepl/internal/remote"
	"github.com/xrepl-go/xrepl/internal/remote/remotetest"
	xp "github.com/xrepl-go/xrepl/xarray"
)

const (
	values = 64 << 20 / 4 // float32 on each rank, in a collective
	side   = 8192         // of the stencil's square of float32
)

var (
	launcher = flag.String("mpi", "mpirun --oversubscribe", "the launcher, without -n")
	ranks    = flag.Int("ranks", 2, "for the collectives and the stencil")
	only     = flag.String("only", "collectives stencil controller", "the tables to make")
	part     = flag.String("part", "", "the part that this process runs")
	profile  = flag.String("profile", "", "a file for the part's processor profile")
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	flag.Parse()
	if *profile != "" {
		check(pprof.StartCPUProfile(must(os.Create(*profile))))
		defer pprof.StopCPUProfile()
	}
	if *part != "" {
		map[string]func(){
			"direct": direct, "collectives": collectives, "stencil": stencil, "dry": dryController, "serve": serveDry,
			"controller": func() { controller(must(job.Start()).Client) },
		}[*part]()
		return
	}
	if strings.Contains(*only, "collectives") {
		own, theirs := run("collectives", *ranks, *ranks, "XREPL_DEVICES=cpu:1"), run("direct", *ranks, *ranks, "XREPL_MPI=off")
		fmt.Printf("| 64 MiB on each of %d ranks | xrepl, ms | MPI, ms | Share of MPI's speed |\n|---|---|---|---|\n", *ranks)
		for i, name := range []string{"All-reduce", "All-to-all"} {
			fmt.Printf("| %s | %.1f | %.1f | %.0f%% |\n", name, own[i], theirs[i], 100*theirs[i]/own[i])
		}
	}
	if strings.Contains(*only, "stencil") {
		apart, together := run("stencil", *ranks, *ranks, "XREPL_DEVICES=cpu:1")[0], run("stencil", 0, *ranks, fmt.Sprint("XREPL_DEVICES=cpu:", *ranks))[0]
		fmt.Printf("\n| %d devices | In as many ranks, ms | In one process, ms | Longer by |\n|---|---|---|---|\n", *ranks)
		fmt.Printf("| A stencil on %d² float32 | %.1f | %.1f | %.0f%% |\n", side, apart, together, 100*(apart/together-1))
	}
	if strings.Contains(*only, "controller") {
		fmt.Print("\n| Ranks | `a+a`, µs | Bytes | A stencil, µs | Bytes | A sum and a wait, µs | Bytes |\n|---|---|---|---|---|---|---|\n")
		row := func(name string, n []float64) {
			fmt.Printf("| %s | %.0f | %.0f | %.0f | %.0f | %.0f | %.0f |\n", name, n[0], n[1], n[2], n[3], n[4], n[5])
		}
		for _, count := range []int{2, 4, 8, 16} {
			row(strconv.Itoa(count), run("controller", count, count, "XREPL_DEVICES=cpu:1"))
		}
		for _, count := range []int{16, 64, 256, 1024} {
			row(fmt.Sprint(count, ", dry"), run("dry", 0, count))
		}
	}
}

// command returns this program for a part, under the launcher unless there are no processes to launch.
func command(part string, launched, ranks int, environment ...string) *exec.Cmd {
	words := []string{must(os.Executable()), "-part", part, "-ranks", strconv.Itoa(ranks)}
	if launched > 0 {
		words = slices.Concat(strings.Fields(*launcher), []string{"-n", strconv.Itoa(launched)}, words)
	}
	cmd := exec.CommandContext(context.Background(), words[0], words[1:]...)
	cmd.Env = append(os.Environ(), environment...)
	return cmd
}

func run(part string, launched, ranks int, environment ...string) (numbers []float64) {
	var complaints strings.Builder // some launchers have many that do not matter
	cmd := command(part, launched, ranks, environment...)
	cmd.Stderr = &complaints
	output, err := cmd.Output()
	if err != nil {
		log.Fatalf("%v: %v\n%s", cmd, err, &complaints)
	}
	for _, word := range strings.Fields(string(output)) {
		numbers = append(numbers, must(strconv.ParseFloat(word, 64)))
	}
	return numbers
}

// median returns the milliseconds that work takes, from five batches after one that warms up.
func median(repeats int, work, wait func()) float64 {
	var times []float64
	for range 6 {
		wait()
		start := time.Now()
		for range repeats {
			work()
		}
		wait()
		times = append(times, 1e3*time.Since(start).Seconds()/float64(repeats))
	}
	slices.Sort(times[1:])
	return times[3]
}

func direct() {
	world := must(must(mpi.Load()).Init())
	in, out, barrier := slices.Repeat([]float32{1}, values), make([]float32, values), func() { check(world.Barrier()) }
	reducing := median(4, func() { check(world.Allreduce(out, in)) }, barrier)
	dealing := median(4, func() { check(world.Alltoall(out, in)) }, barrier)
	if world.Rank() == 0 {
		fmt.Printf("%v\n%v\n", reducing, dealing)
	}
	check(world.Finalize())
	world.Exit(0)
}

func collectives() {
	n := xp.NumDevices()
	a := xp.Ones(n*values, xp.Float32).Eval()
	sum, dealt := collective.AllReduce(a, "sum"), collective.AllToAll(a)
	fmt.Println(median(4, func() { collective.AllReduce(a, "sum", collective.Into(sum)) }, xp.Sync))
	fmt.Println(median(4, func() { collective.AllToAll(a, collective.Into(dealt)) }, xp.Sync))
	if sum.Min().Int() != n || dealt.Min().Int() != 1 {
		log.Fatal("a collective has given a wrong result")
	}
}

// relaxing returns a step of a five-point stencil, and the array that it starts from.
func relaxing(rows, columns int) (step func(), start *xp.Array) {
	u, v := xp.Ones(rows, columns, xp.Float32).Eval(), xp.Ones(rows, columns, xp.Float32).Eval()
	return func() {
		v.Slice("1:-1, 1:-1").Set(u.Slice(":-2, 1:-1").Add(u.Slice("2:, 1:-1")).Add(u.Slice("1:-1, :-2")).Add(u.Slice("1:-1, 2:")).Mul(0.25))
		u, v = v, u
	}, u
}

func stencil() {
	step, u := relaxing(side, side)
	fmt.Println(median(6, step, xp.Sync))
	if u.Min().Float() != 1 || u.Max().Float() != 1 {
		log.Fatal("the stencil has given a wrong result")
	}
}

func processorTime() time.Duration {
	var usage syscall.Rusage
	check(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// controller prints this process's processor time for each operation, and the link's bytes. The ranks' time is no part of it,
// so they may outnumber the cores.
func controller(client *remote.Client) {
	n := xp.NumDevices()
	step, a := relaxing(4*n, 16)
	for _, work := range []func(){func() { a.Add(a).Eval() }, step, func() { a.Sum().Eval(); xp.Sync() }} {
		repeats := max(10, 2000/n)
		for range repeats / 5 {
			work()
		}
		xp.Sync()
		start, before := processorTime(), client.Traffic()
		for range repeats {
			work()
		}
		xp.Sync()
		spent, after := processorTime()-start, client.Traffic()
		fmt.Println(1e6 * spent.Seconds() / float64(repeats))
		fmt.Println((after.Sent + after.Received - before.Sent - before.Received) / int64(repeats))
	}
}

type pipes struct {
	io.Reader
	io.WriteCloser
}

// dryController has all its ranks in one other process, without MPI.
func dryController() {
	cmd := command("serve", 0, *ranks)
	link := pipes{must(cmd.StdoutPipe()), must(cmd.StdinPipe())}
	cmd.Stderr = os.Stderr
	check(cmd.Start())
	client := must(remote.Connect(link))
	_, host := dry.Open(0, 0)
	check(engine.Install(&machine.Machine{Devices: must(client.Open("", 0)), Host: host}))
	controller(client)
	client.Close()
	check(cmd.Wait())
}

func serveDry() {
	network := remotetest.NewNetwork(*ranks)
	var servers sync.WaitGroup
	for rank := range *ranks {
		s := remote.Server{
			Network: network.At(rank), Link: pipes{os.Stdin, os.Stdout},
			Open: func(*remote.Peers, string, int64) ([]device.Device, error) {
				return []device.Device{dry.For(cpu.Open(1, dry.Memory)[0])}, nil
			},
			Carrier: func(p *remote.Peers, devices []device.Device) (remote.Carrier, error) {
				return remote.MemoryCarrier(p, devices), nil
			},
		}
		servers.Go(func() { check(s.Serve()) })
	}
	servers.Wait()
}
