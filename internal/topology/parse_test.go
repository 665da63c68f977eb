package topology

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/internal/device"
)

func TestAFileMeansTheSameHoweverItIsTyped(t *testing.T) {
	want := new(*Default())
	want.Devices, want.Device.Memory = 8, 2e12
	want.Tree, want.Shortcut = []Link{{"PCIe 4", 25e9, 0.5, 1}, {"net", 50e9, 1, 4}}, &Link{"bridge", 1e11, 0, 2}
	const clean = "devices: 8\nmemory: 2 TB/s\nlink PCIe 4: 25 GB/s, 500 ms\nlink net: 50 GB/s, 1 s, shared by 4\nlink bridge: 100 GB/s, 0 s, within 2\n"
	for _, text := range []string{
		clean,
		"\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n\r\n"),
		strings.ReplaceAll(clean, "\n", " # a remark: 5 GB/s\r"),
		strings.ReplaceAll(clean, " ", "\t\u00a0"),
		strings.NewReplacer("ms\n", "ms,\n", "4\n", "4 ,\n").Replace(clean),
		"LINK net=400Gb/s,1S,Shared By 4 devices\nLink bridge = 1e2GB/S , 0us , WITHIN 2\n  Memory : 2000 GB / s\nDevices:8\nlink PCIe 4: 25 GBps, 0.5s",
	} {
		got, err := Parse("nvlink", text)
		if err != nil {
			t.Fatal(err)
		}
		if got.Source, got.devicesLine = want.Source, 0; !reflect.DeepEqual(got, want) {
			t.Errorf("%q gives\n%+v, want\n%+v", text, got, want)
		}
	}
}

func TestUnits(t *testing.T) {
	for q, cases := range map[*quantity]map[string]float64{ // -1 is a refusal
		&bandwidth: {
			"1 GB/s": 1e9, "1 GiB/s": 1 << 30, "8 Gb/s": 1e9, "8 Gbps": 1e9, "8 gbit/s": 1e9, "2 kB/s": 2e3, "1 gbyte/s": 1e9, ".5TB/s": 5e11,
			"1 gb/s": -1, "1 GBPS": -1, "1 GB": -1, "1": -1, "GB/s": -1, "0 GB/s": -1, "-1 GB/s": -1, "1e99 GB/s": -1, "NaN GB/s": -1, "1 us": -1, "": -1,
		},
		&seconds:    {"2 us": 2e-6, "2µs": 2e-6, "2 μs": 2e-6, "500 NS": 5e-7, "0.1 ms": 1e-4, "0 s": 0, "0": 0, "2": -1, "-1 us": -1, "1 h": -1, "11 s": -1},
		&arithmetic: {"50 TFLOP/s": 5e13, "50 tflops": 5e13, "1.5 PFLOPS": 1.5e15, "50 TB/s": -1},
	} {
		for text, want := range cases {
			if got, err := q.parse(text); (err != nil) != (want < 0) || err == nil && math.Abs(got-want) > 1e-12*want {
				t.Errorf("%q as %s: got %g and %v, want %g", text, q.what, got, err, want)
			}
		}
	}
	got := []string{Rate(24.8e9, "B"), Rate(999.7e9, "B"), Rate(1e18, "FLOP"), Time(2e-6), Time(0), Time(10)}
	if want := "24.8 GB/s,1 TB/s,1000 PFLOP/s,2 µs,0 ns,10 s"; strings.Join(got, ",") != want {
		t.Errorf("got %q, want %s", got, want)
	}
}

func TestAWrongFileGetsItsLineAndARemedy(t *testing.T) {
	const link = "link a: 1 GB/s, 1 us"
	var many string
	for i := range maxLinks + 1 {
		many += fmt.Sprintf("link l%d: 1 GB/s, 1 us\n", i)
	}
	for text, want := range map[string]string{
		"":                            "f:1: no link leads to the host; add one",
		"\n" + link + ", within 4":    "f:2: no link leads to the host",
		"\r\n\r\nmemory 2 TB/s":       "f:3: a colon is missing",
		"memroy: 2 TB/s":              `f:1: unknown key "memroy"; choose link NAME`,
		"launch: 1 us\nLaunch: 2 us":  `f:2: "Launch" is already on line 1`,
		"memory: 2":                   `f:1: "2" is not a bandwidth; write one such as 25 GB/s`,
		"link a: 25 gb/s, 1 us":       "25 GB/s or 2 TiB/s in bytes, or 400 Gb/s in bits",
		"link a: 24,8 GB/s, 1 us":     "and in no number",
		"link a: 24.8 GB/s, 1,5 us":   "and in no number",
		"link a: 25 GB/s":             "f:1: a link has a bandwidth and a latency",
		"link a: 1 us, 25 GB/s":       `"1 us" is not a bandwidth`,
		"link: 25 GB/s, 1 us":         "f:1: a link needs a name",
		link + ", 4":                  `"4" is neither "shared by N" nor "within N"`,
		link + ", shared by 0":        `"0" is not a number of devices`,
		"devices: 99999999999":        "is not a number of devices",
		"\xff\xfem\x00e\x00":          "f:1: this is not plain text; save the file as UTF-8",
		"link \x1b[2J: 25 GB/s, 1 us": "f:1: this is not plain text",
		many:                          "f:9: a topology has at most 8 links",
		"link " + strings.Repeat("n", 21) + ": 1 GB/s, 1 us":      "a name of 1 to 20 characters",
		link + ", within 2\nlink b: 1 GB/s, 1 us, within 4":       `f:2: only one link can have "within", and a has`,
		link + ", shared by 4\nlink b: 1 GB/s, 1 us, shared by 6": "f:2: b is shared by 6 and a by 4",
	} {
		if _, err := Parse("f", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestLoadTakesPresetsFilesAndTheVariable(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{"small": "\ndevices: 2\nlink a: 1 GB/s, 1 us", "large": strings.Repeat("#", maxFileBytes+1)} {
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range [][3]string{ // the variable, the spec, and the name or the error
		{"", "", "nvlink"}, {"pcie", "", "pcie"}, {"none", " Cluster ", "cluster"}, {"small", "", "small"},
		{"none", "", `XREPL_TOPOLOGY: unknown topology "none": there is no such file; choose nvlink, pcie, cluster or a file`},
		{"", "large", "large is larger than the limit of 64 KiB"},
		{"", filepath.Join("..", "presets", "pcie"), "unknown topology"},
	} {
		t.Setenv(Variable, c[0])
		if got, err := Load(c[1]); err == nil && got.Name != c[2] || err != nil && !strings.HasPrefix(err.Error(), c[2]) {
			t.Errorf("%q: got %+v and %v", c, got, err)
		}
	}
	small, _ := Load("small")
	if err := small.Holds(3); small.Holds(2) != nil || !strings.HasPrefix(fmt.Sprint(err), "small:2: the topology describes 2 devices, but 3 are open") {
		t.Errorf("got %v", err)
	}
}

func TestTransfersShareALaneOnlyWhereTheyLeaveOrEnterOneGroup(t *testing.T) {
	cluster, numbers := preset("cluster"), map[int]int{}
	for _, c := range []struct {
		from, to int
		want     string // lanes are numbered as they first appear
	}{
		{0, 1, "NVLink 4/0 NVLink 4/1 2 µs"},
		{0, 2, "NVLink 4/0 NVLink 4/2 2 µs"},
		{1, 0, "NVLink 4/3 NVLink 4/4 2 µs"},
		{0, 4, "PCIe 5/5 PCIe 5/6 InfiniBand NDR/7 InfiniBand NDR/8 8 µs"},
		{3, 8, "PCIe 5/9 PCIe 5/10 InfiniBand NDR/7 InfiniBand NDR/11 8 µs"},
		{0, device.Host, "PCIe 5/5 InfiniBand NDR/7 host port/12 8 µs"},
		{4, device.Host, "PCIe 5/13 InfiniBand NDR/14 host port/12 8 µs"},
		{device.Host, 8, "PCIe 5/10 InfiniBand NDR/11 host port/15 8 µs"},
	} {
		lanes, latency := cluster.Route(nil, c.from, c.to)
		got := ""
		for _, lane := range lanes {
			if _, ok := numbers[lane.ID]; !ok {
				numbers[lane.ID] = len(numbers)
			}
			got += fmt.Sprintf("%s/%d ", lane.Name, numbers[lane.ID])
		}
		if got += Time(latency); got != c.want {
			t.Errorf("from %d to %d: got %s, want %s", c.from, c.to, got, c.want)
		}
	}
}

func TestDevicesThatShareTheirFirstLinkTalkOverIt(t *testing.T) {
	bus, err := Parse("f", "link bus: 1 GB/s, 2 s, shared by all")
	if err != nil {
		t.Fatal(err)
	}
	one, latency := bus.Route(nil, 0, 1)
	other, _ := bus.Route(nil, 3, 2)
	if len(one) != 2 || latency != 2 || !reflect.DeepEqual(one, other) {
		t.Errorf("the routes are %v and %v, with a latency of %g s", one, other, latency)
	}
}
