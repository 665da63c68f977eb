package devicetest

import (
	"fmt"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

func testKeepLast(r *rig) {
	for _, c := range []struct {
		keys         kernel.DType
		kinds, pitch int
	}{
		{kernel.Int32, 1, 1}, {kernel.Int32, 50_000, 1}, {kernel.Int32, 1 << 15, 1 << 16},
		{kernel.Int64, 20, 1}, {kernel.Int64, 30_000, 1 << 32},
	} {
		for _, n := range routineSizes {
			keys := r.generate(c.keys, n, func(int) kernel.Scalar { return kernel.Int(int64(r.random.IntN(c.kinds) * c.pitch)) })
			r.call(device.KeepLast{N: n, Keys: keys.buffer, KeyType: c.keys})
			later := map[kernel.Scalar]bool{}
			for i := n - 1; i >= 0; i-- {
				key := keys.at(i)
				if later[key] {
					kernel.Int(-1).Cast(c.keys).Put(keys.mirror, i)
				}
				later[key] = true
			}
			r.expectBytes(fmt.Sprintf("%d keys of %+v", n, c), keys)
		}
	}
}
