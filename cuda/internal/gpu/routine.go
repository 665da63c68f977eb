package gpu

import (
	"cmp"
	"fmt"

	"github.com/xrepl-go/xrepl/cuda/internal/driver"
	"github.com/xrepl-go/xrepl/cuda/internal/render"
	"github.com/xrepl-go/xrepl/internal/device"
)

// Prepare and Call treat apart the routines that need a library or the device's state. Package render has a recipe for the rest.
func (d *gpuDevice) Prepare(r device.Routine) (scratch int64, compiled int, err error) {
	switch r := r.(type) {
	case device.Fourier:
		scratch, err = d.prepareFourier(r)
		return scratch, 0, err
	case device.Gemm:
		if !render.Skinny(r) {
			return 0, 0, d.prepareGemm(r)
		}
	case device.Gather:
		return d.prepareGather(r)
	case device.Threads:
		compiled, err = d.prepareThreads(&r)
		return 0, compiled, err
	}
	recipe, err := render.Routine(r, 0)
	if err == nil {
		compiled, err = d.ctx.loadRoutine(&recipe)
	}
	return recipe.Scratch, compiled, err
}

func (d *gpuDevice) Call(r device.Routine, scratch device.Buffer) {
	d.queue.Quick(func() error {
		d.ctx.modules.inUse.RLock()
		defer d.ctx.modules.inUse.RUnlock()
		switch r := r.(type) {
		case device.Fourier:
			return d.transform(r, scratch)
		case device.Gemm:
			if !render.Skinny(r) {
				return d.gemm(r)
			}
		case device.Gather:
			return d.gather(r, scratch)
		case device.Threads:
			return d.threads(&r)
		}
		recipe, err := render.Routine(r, scratch)
		if err == nil {
			err = d.follow(&recipe, driver.Address(scratch))
		}
		if err != nil {
			return fmt.Errorf("%T: %w", r, err)
		}
		return nil
	})
}

// follow checks a recipe's spans, and queues its steps.
func (d *gpuDevice) follow(recipe *render.Recipe, scratch driver.Address) error {
	_, err := d.ctx.loadRoutine(recipe)
	for _, s := range recipe.Spans {
		_, errSpan := d.address(s, s.Bytes)
		err = cmp.Or(err, errSpan)
	}
	if err != nil {
		return err
	}
	if recipe.Zero {
		err = d.driver.Fill(scratch, 0, recipe.Scratch, d.stream)
	} else {
		err = d.staging.upload(scratch, recipe.Upload)
	}
	for i := 0; i < len(recipe.Steps) && err == nil; i++ {
		step := &recipe.Steps[i]
		k, _ := d.ctx.kernel(kernelKey{unit: recipe.Unit, name: step.Kernel})
		err = d.driver.Launch(k, step.Blocks, render.RoutineThreads, step.Argument, d.stream)
	}
	return err
}
