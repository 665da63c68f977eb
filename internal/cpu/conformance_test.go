package cpu_test

import (
	"testing"

	"github.com/xrepl-go/xrepl/internal/cpu"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/device/devicetest"
)

func TestConformance(t *testing.T) {
	devicetest.Run(t, func(_ *testing.T, count int) []device.Device { return cpu.Open(count, 1<<30) })
}
