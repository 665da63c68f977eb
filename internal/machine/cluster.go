package machine

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/xrepl-go/xrepl/internal/cpu"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/job"
)

// InJob says whether ranks serve the devices. Opening others then closes those that are open.
func InJob() bool { return job.Wanted() }

// openJob has each rank open the devices that are asked for.
func openJob(asked request, memory int64) (*Machine, error) {
	j, err := job.Start()
	if err != nil {
		return nil, err
	}
	devices, err := j.Client.Open(asked.String(), memory)
	if err != nil {
		return nil, fmt.Errorf("cannot open the devices %s on each rank: %w", asked, err)
	}
	if len(devices) > MaxDevices {
		err = fmt.Errorf("%s on each of %d ranks makes %d devices, and the limit is %d", asked, len(j.Members), len(devices), MaxDevices)
		for _, d := range devices {
			err = errors.Join(err, d.Close())
		}
		return nil, err
	}
	choice := describeJob(asked, devices, j.Members)
	return &Machine{Devices: devices, Host: cpu.Host(cpu.MachineMemory() / hostShare), Choice: choice, Ranks: j.Members}, nil
}

func describeJob(asked request, devices []device.Device, members []job.Member) string {
	var hosts []string
	for _, m := range members {
		if !slices.Contains(hosts, m.Host) {
			hosts = append(hosts, m.Host)
		}
	}
	where := strings.Join(hosts, ", ")
	if len(hosts) > 3 {
		where = fmt.Sprint(len(hosts), " hosts")
	}
	why := fmt.Sprintf("%d MPI ranks on %s", len(members), where)
	if len(members) == 1 {
		why = "1 MPI rank on " + where
	}
	onGPUs := 0
	for _, d := range devices {
		if strings.HasPrefix(d.Info().Name, string(gpus)) {
			onGPUs++
		}
	}
	if asked.kind == auto && onGPUs == 0 {
		why += "; none has a GPU"
	} else if asked.kind == auto && onGPUs < len(devices) {
		why += "; not every rank has a GPU"
	}
	kinds := slices.DeleteFunc([]string{fmt.Sprint(gpus, ":", onGPUs), fmt.Sprint(cpus, ":", len(devices)-onGPUs)}, func(k string) bool { return strings.HasSuffix(k, ":0") })
	return fmt.Sprintf("%s (%s)", strings.Join(kinds, " and "), why)
}
