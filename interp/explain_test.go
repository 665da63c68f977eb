package interp_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/xrepl-go/xrepl/internal/display"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/interp"
	"github.com/xrepl-go/xrepl/xarray"
)

// An observed session is 80 columns wide, and leaves arrays Pending.
type observed struct{ *console }

func observe(t *testing.T, cells ...string) observed {
	t.Helper()
	s := observed{newConsole(t, interp.Options{Width: func() int { return 80 }})}
	s.prepare("%status off", "%lazy on")
	s.prepare(cells...)
	return s
}

// shows checks that a cell prints some texts, or fails with them, wherever its lines break.
func (s observed) shows(cell string, wanted ...string) string {
	s.t.Helper()
	got := s.run(cell)
	for _, want := range wanted {
		if !strings.Contains(strings.Join(strings.Fields(got), " "), want) {
			s.t.Errorf("%s: want %q in\n%s", cell, want, got)
		}
	}
	return got
}

func TestExplainUndoesWhatAStatementDoesInGo(t *testing.T) {
	s := observe(t, `type node struct{ n int; next *node; tags map[string]int }
		a, n, list, flat := xp.Arange(4), 1, &node{1, &node{n: 2, tags: map[string]int{"x": 1}}, nil}, []int{3, 2, 1, 0}
		rows, arrays, boxed := [][]int{flat[:2], flat[2:]}, map[string]*xp.Array{"a": a}, any([]int{1})
		var text strings.Builder; var held sync.Mutex; dice := rand.New(rand.NewPCG(1, 2)); twin := rand.New(rand.NewPCG(1, 2))
		next := func() func() int { count := 0; return func() int { count++; return count } }()`,
		"hidden := 1", "func bump() int { hidden++; return hidden }", `hidden := "shadows the first"`, "func f() int { return 1 }", "7")
	for _, statement := range []string{
		"a, n = a+1, 2", "n := 5", "fresh := 1", "list.next.n++; list.next.tags[`y`] = 2; delete(list.next.tags, `x`); list.next = nil",
		"sort.Ints(flat)", "_ = append(rows[0], 9)", `arrays["a"] = a*2; arrays["b"] = a`, "boxed.([]int)[0] = 2", `text.WriteString("x")`,
		"held.Lock()", "dice.Int()", "next()", "bump()", "func f() int { return 2 }", "8", "time.Sleep(time.Hour)",
		`fmt.Println("noise"); println("noise"); log.Print("noise"); fmt.Fprint(os.Stdout, "noise")`,
	} {
		if got := s.shows("%explain "+statement, "would move nothing"); strings.Contains(got, "noise") {
			t.Errorf("%s prints\n%s", statement, got)
		}
	}
	s.shows(`fmt.Println(a, n, *list.next, flat, arrays, boxed, text.Len(), held.TryLock(), dice.Int() == twin.Int(), next(), bump(), f(), _)`,
		"[0 1 2 3] 1 {2 <nil> map[x:1]} [3 2 1 0] map[a:[0 1 2 3]] [1] 0 true true 1 2 1 7")
	s.shows("fresh", "undefined")
	s.prepare("large := make([]byte, 129<<20)")
	s.shows("%explain a + 1", "any write to the elements of large stays")
}

func TestExplainLeavesFilesAndTheProcessAlone(t *testing.T) {
	inTempDir(t)
	s := observe(t, `a := xp.Arange(4); xp.Save("old.npy", a); open, _ := os.Create("open.txt"); var w io.Writer = open`)
	for statement, want := range map[string]string{
		`xp.Save("old.npy", a+1)`:                                     "32 B to or from the host",
		`xp.Save("new.csv", a[:0])`:                                   "ends at Save",
		`xp.SaveAll("new.npz", map[string]*xp.Array{"a": a})`:         "ends at SaveAll",
		`b, _ := xp.Load("old.npy")`:                                  "would make b: int64[4]",
		`os.WriteFile("new.txt", nil, 0o600)`:                         "ends at os.WriteFile",
		`defer os.Remove("old.npy"); a.Ints()`:                        "ends at Ints",
		`fmt.Fprintln(open, 1)`:                                       "ends at fmt.Fprintln",
		`w.Write([]byte("1"))`:                                        "ends at (*os.File).Write",
		`exec.Command("touch", "new").Run()`:                          "ends at (*os/exec.Cmd).Run",
		`time.AfterFunc(0, func() { a.Set(1) })`:                      "ends at time.AfterFunc",
		`os.Exit(3)`:                                                  "ends with exit status 3",
		`xp.Try(func() { a.At(0) }); for {}`:                          "ends at At",
		`go func() { for { a.Set(1) } }()`:                            "were stopped",
		`xp.Spawn(func(*xp.Task) { a.Set(1); a.At(0) }, xp.InOut(a))`: "ends at At",
		`collective.Run(func(c *collective.Comm) { if c.Rank() == 0 { a.At(0) }; c.Barrier() })`: "ends at At",
	} {
		if got := s.shows("%explain "+statement, want); strings.Contains(got, "error: ") {
			t.Errorf("%s: the explanation tells of an error:\n%s", statement, got)
		}
	}
	s.shows(`b, _ := xp.Load("old.npy"); info, _ := open.Stat(); files, _ := filepath.Glob("*"); fmt.Println(a, b, info.Size(), files); open.Close()`,
		"[0 1 2 3] [0 1 2 3] 0 [old.npy open.txt]")
	s.shows("%tasks", "no tasks yet")
}

func TestExplainRefusesWhatItCannotPlan(t *testing.T) {
	s := observe(t, "a := xp.Arange(4).Eval(); out := make(chan *xp.Array, 1)")
	s.shows("%explain", "needs code")
	if !interp.Incomplete("%explain for {") {
		t.Error("a statement cannot go on in the next line")
	}
	s.shows("%explain panic(a + 1)", "panic: a *xarray.Array that cannot be read")
	s.shows("%explain %who", "takes Go, not %who")
	s.shows("%explain a.Shufle()", "did you mean Shuffle")
	s.shows("%explain a.Set(1); a + xp.Ones(3)", "2 kernels", "would fail", "do not broadcast")
	s.shows(`%explain xp.Spawn(func(*xp.Task) { panic("in a task") })`, "in a task")
	s.shows(`%explain if err := xp.Configure("cpu:1"); err != nil { panic(err) }`, "cannot change under %explain")
	s.prepare("%explain out <- a + 1")
	s.shows("(<-out).Sum()", "made under %explain")
	s.prepare("go func() { <-out }()")
	s.shows("%explain a + 1", "goroutines of earlier cells")
	s.prepare("out <- a")
	s.shows("%explain a + 1", "2 kernels")
	s.shows("fmt.Println(a)", "[0 1 2 3]")
}

func TestCtrlCTakesAnExplanationBack(t *testing.T) {
	s := observe(t, "a, n := xp.Arange(4).Eval(), 0; begun := make(chan bool, 1)")
	go func(begun chan bool) {
		<-begun
		s.Interrupt()
	}(interp.Variable(s.Session, "begun").(chan bool))
	err := s.Execute("%explain defer func() { a.Set(9) }(); for { a[1:] = a[:-1]; if n++; n == 3 { begun <- true } }")
	if !errors.Is(err, interp.ErrInterrupted) {
		t.Errorf("got %v", err)
	}
	s.shows("fmt.Println(a, n, a.Blocks()[0].Version)", "[0 1 2 3] 0 1")
}

func TestOthersWaitForARehearsalAndItsOwnGoroutinesFailAfterIt(t *testing.T) {
	a := xarray.Zeros(4, xarray.Int32).Eval()
	begun, over, outsider, straggler := make(chan bool), make(chan bool), make(chan error), make(chan error)
	go func() {
		<-begun
		outsider <- xarray.Try(func() { a.Set(1) })
	}()
	err := engine.Rehearse(func(*engine.Rehearsal) {
		go func() {
			<-over
			straggler <- xarray.Try(func() { a.Set(2) })
		}()
		close(begun)
		time.Sleep(10 * time.Millisecond) // for the outsider to reach the engine
		a.Set(3)
	})
	if err = errors.Join(err, <-outsider); err != nil {
		t.Fatal(err)
	}
	close(over)
	if err := <-straggler; err == nil || a.String() != "[1 1 1 1]" {
		t.Errorf("a is %v, after the error %v", a, err)
	}
}

// Each array takes 3 MiB of a device's 8.
func TestExplainFindsTheRoomThatARealRunWould(t *testing.T) {
	onDevices(t, "dry:2", 8<<20)
	s := observe(t, "a := xp.Ones(3 << 18).Eval()")
	s.shows("%explain for range 4 { a = (a * 2).Eval() }", "8 kernels", "would make a")
	s.shows("%explain for range 40 { a[1:-1] = a[2:] + a[:-2] }", "dry:0-1 3 MiB 3 MiB 8 MiB")
	s.shows("%explain b, c := (a + 1).Eval(), (a + 2).Eval()", "would not fit", "dry:0: needs 3 MiB, 2 MiB of 8 MiB free")
	s.prepare("xp.Ones(3 << 17)", "0") // an earlier output of 1.5 MiB
	s.shows("%explain xp.Ones(5 << 18)", "would give")
	s.shows(fmt.Sprintf("fmt.Println(Out[%d].Size(), a.Blocks()[0].Version)", s.Count()-3), "393216 1")
}

func TestAPlanFitsEightyColumnsOnAnyNumberOfDevices(t *testing.T) {
	for _, devices := range []int{4, 64} {
		onDevices(t, fmt.Sprint("dry:", devices), 1<<40)
		s := observe(t, "a := xp.Zeros(1<<12, 1<<12).Eval()")
		for _, cell := range []string{
			"%explain a.Shuffle()", `%explain collective.AllReduce(a, "sum", collective.Ring())`, "%explain for range 30 { a[1:] = a[:-1] }",
			"%explain xp.For(9, func(i int, a []float64) { a[int(a[i])] = 1 }, a[0])", "%devices", "%memory",
		} {
			lines := strings.Split(s.shows(cell, "dry:0"), "\n")
			for _, line := range lines {
				if display.Columns(line) > 80 || len(lines) > 32 || strings.HasSuffix(line, "…") {
					t.Fatalf("%s on %d devices prints\n%s", cell, devices, strings.Join(lines, "\n"))
				}
			}
		}
	}
}

func TestExplainLeavesEarlierCliquesAlone(t *testing.T) {
	const sum = `c.AllReduce(xp.Ones(2, c.Here()), "sum").Size()`
	s := observe(t, "id, _ := collective.NewCliqueID()")
	s.shows("%explain collective.Join(id, 1, 0, 0)", "ends at Join: its clique is from an earlier cell")
	s.shows("c, err := collective.Join(id, 1, 0, 0); fmt.Println(c, err)", "rank 0 of 1 on device 0 <nil>")
	s.shows("%explain c.Close()", "ends at Close")
	s.shows("fmt.Println("+sum+", c.Close())", "2 <nil>")
	for _, own := range []string{
		"id, _ := collective.NewCliqueID(); d, _ := collective.Join(id, 1, 0, 0); c := d.Split(0, 0); " + sum,
		"collective.Run(func(d *collective.Comm) { c := d.Split(0, 0); " + sum + " })",
	} {
		if got := s.shows("%explain "+own, "would need memory"); strings.Contains(got, "ends") {
			t.Errorf("%s: the plan is\n%s", own, got)
		}
	}
}

func TestExplainPlansATaskAfterAnEarlierOne(t *testing.T) {
	s := observe(t, `a := xp.Arange(4).Eval(); good := xp.Spawn(func(*xp.Task) {})
		bad := xp.Spawn(func(*xp.Task) { panic(1) }, xp.Named("bad")); _ = bad.Wait()`)
	s.shows("%explain xp.Spawn(func(*xp.Task) { a.Set(1) }, xp.After(good))", "2 kernels")
	s.shows("%explain xp.Spawn(func(*xp.Task) { a.Set(1) }, xp.After(bad))", `would be skipped, since it is After task "bad" (failed)`)
}

func TestExplainTellsOfAnErrorThatIsTheResult(t *testing.T) {
	inTempDir(t)
	s := observe(t, "type own struct{}\nfunc (own) Error() string { return `my own` }")
	s.shows(`%explain xp.Load("missing.npy")`, "would give the error: Load:", "missing.npy")
	s.shows("%explain collective.Run(func(c *collective.Comm) { xp.Ones(1<<30, c.Here()).Eval() })", "would give the error", "out of memory")
	s.shows("%explain error(own{})", "would give the error: my own")
}

func TestAPlanTakesIntegerExponentsToBeGood(t *testing.T) {
	observe(t, "a := xp.Arange(4).Eval()").shows("%explain a.Pow(a)", "would give: int64[4]")
}
