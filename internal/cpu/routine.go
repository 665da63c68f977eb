package cpu

import (
	"fmt"

	"github.com/xrepl-go/xrepl/internal/cpu/lanes"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

func (d *cpuDevice) Prepare(r device.Routine) (scratch int64, compiled int, err error) {
	switch r := r.(type) {
	case device.Bucket, device.Scan, device.Compact, device.Accumulate, device.Extreme:
		return 0, 0, nil
	case device.Mark:
		if err := r.Check(); err != nil {
			return 0, 0, err
		}
		compiled, err = d.Compile(&device.Launch{Program: r.Program})
		return 0, compiled, err
	case device.Fourier:
		return fourierScratch(r), 0, r.Check()
	case device.Gemm:
		_, err := r.Spans()
		return 0, 0, err
	case device.KeepLast:
		return int64(keepLastWords(r.N) * kernel.Uint64.Size()), 0, nil
	case device.Sort:
		bytes, _ := sortScratch(r)
		return int64(bytes), 0, nil
	case device.Search:
		return 0, 0, nil
	case device.Threads:
		if _, fresh := lanes.Compile(r.Kernel); fresh {
			compiled = 1
		}
		return 0, compiled, nil
	default:
		return 0, 0, fmt.Errorf("%s has no routine %T", d.info.Name, r)
	}
}

func (d *cpuDevice) Call(r device.Routine, scratch device.Buffer) {
	switch r := r.(type) {
	case device.Extreme:
		d.submit(r.Outer*r.Length*r.Inner <= quickPoints, func() error { return d.extreme(r) })
	case device.Scan:
		d.submit(r.Outer*r.Length*r.Inner <= quickPoints, func() error { return d.scan(r) })
	case device.Mark:
		d.submit(r.N <= quickPoints, func() error { return d.mark(r) })
	case device.Compact:
		d.submit(r.N <= quickPoints, func() error { return d.compact(r) })
	case device.Accumulate:
		d.submit(r.Outer*r.N*r.Inner <= quickPoints, func() error { return d.accumulate(r) })
	case device.Bucket:
		d.submit(r.N <= quickPoints, func() error { return d.bucket(r) })
	case device.Fourier:
		d.submit(r.Points() <= quickFourier, func() error { return d.fourier(r, scratch) })
	case device.Gemm:
		d.submit(false, func() error { return d.gemm(r) })
	case device.KeepLast:
		d.submit(r.N <= quickPoints, func() error { return d.keepLast(r, scratch) })
	case device.Sort:
		d.submit(r.Rows*r.Length <= taskKeys, func() error { return d.sort(r, scratch) })
	case device.Search:
		d.submit(r.N <= taskKeys, func() error { return d.search(r) })
	case device.Threads:
		d.callThreads(r)
	default:
		_, _, err := d.Prepare(r)
		d.queue.Quick(func() error { return err })
	}
}
