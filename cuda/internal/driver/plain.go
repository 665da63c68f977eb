//go:build !cuda

package driver

// Binding names the Go package through which this build calls the driver.
const Binding = "purego"

func bind(d *loaded) Driver { return d }
