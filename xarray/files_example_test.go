package xarray_test

import (
	"fmt"
	"os"
	"path/filepath"

	xp "github.com/xrepl-go/xrepl/xarray"
)

func ExampleLoad() {
	folder, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "cooling.csv")
	_ = os.WriteFile(path, []byte("Cooling of the sample\nminute;inside\n0;90\n5;71,5\n10;\n"), 0o600)

	a, err := xp.Load(path, xp.Float32)
	fmt.Println(a.Shape(), a.Float32s(), err)
	// Output: [3 2] [0 90 5 71.5 10 NaN] <nil>
}

func ExampleSave() {
	folder, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "quarters.csv")

	err := xp.Save(path, xp.Arange(4).Div(4).Reshape(2, 2))
	text, _ := os.ReadFile(path)
	fmt.Print(string(text), err)
	// Output:
	// 0,0.25
	// 0.5,0.75
	// <nil>
}

func ExampleSaveAll() {
	folder, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "layer.safetensors")

	err := xp.SaveAll(path, map[string]*xp.Array{"weight": xp.Ones(2, 8, xp.BFloat16), "bias": xp.Zeros(8)})
	fmt.Println(err)
	layer, err := xp.LoadAll(path, xp.Split(-1))
	fmt.Println(len(layer), layer["weight"].DType(), layer["weight"].Shape(), err)
	// Output:
	// <nil>
	// 2 bfloat16 [2 8] <nil>
}
