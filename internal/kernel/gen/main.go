package main

import (
	"bytes"
	_ "embed"
	"fmt"
	"go/format"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	"github.com/xrepl-go/xrepl/internal/kernel"
)

var (
	//go:embed elementwise.tmpl
	elementwise string
	//go:embed operations.tmpl
	operations string
	//go:embed oracle.tmpl
	oracle string
)

// templates holds the template of each generated file, by its path from the root.
var templates = map[string]string{
	"xarray/elementwise_gen.go":            elementwise,
	"docs/operations.md":                   operations,
	"internal/oracle/binaries_gen_test.go": oracle,
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: gen ROOT")
	}
	for path, text := range templates {
		content, err := render(path, text)
		if err == nil {
			err = os.WriteFile(filepath.Join(os.Args[1], path), content, 0o644)
		}
		if err != nil {
			log.Fatal(err)
		}
	}
}

func render(path, text string) ([]byte, error) {
	functions := template.FuncMap{"row": row, "results": results, "cell": strings.NewReplacer("|", `\|`, "*", `\*`).Replace}
	t, err := template.New("").Funcs(functions).Parse(text)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = t.Execute(&out, slices.DeleteFunc(kernel.Ops(), func(op *kernel.Op) bool { return op.Internal }))
	if err != nil || filepath.Ext(path) != ".go" {
		return out.Bytes(), err
	}
	return format.Source(out.Bytes())
}

// row returns the name of the op's variable.
func row(op *kernel.Op) string {
	if op == kernel.MakeComplex {
		return "MakeComplex"
	}
	return op.Name
}

// results returns the cells of a table that give the op's result for operands of a few dtypes.
func results(op *kernel.Op) string {
	var cells []string
	for _, t := range []kernel.DType{kernel.Bool, kernel.Int8, kernel.Int32, kernel.Float32, kernel.Complex64} {
		cell := "–"
		if sig, err := op.Resolve(slices.Repeat([]kernel.DType{t}, op.Arity)...); err == nil {
			cell = fmt.Sprint(sig.Out)
		}
		cells = append(cells, cell)
	}
	return strings.Join(cells, " | ")
}
