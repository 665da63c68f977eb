package main

import (
	"bytes"
	"errors"
	"fmt"
	"go/token"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/gcexportdata"
	"golang.org/x/tools/go/packages"
)

const module = "github.com/xrepl-go/xrepl/"

// compiled are linked into the binary. Of two with one name, a cell gets the first without an import.
var compiled = strings.Fields(module + "xarray " + module + "collective " + module + "interp/internal/sugar" + `
	bufio bytes compress/gzip container/heap container/list container/ring context crypto/md5 crypto/sha1
	crypto/sha256 encoding encoding/base64 encoding/binary encoding/csv encoding/hex encoding/json errors flag
	fmt hash hash/crc32 hash/fnv io io/fs iter log math math/big math/bits math/cmplx math/rand math/rand/v2 os
	os/exec path path/filepath reflect regexp runtime sort strconv strings sync sync/atomic text/tabwriter
	text/template time unicode unicode/utf16 unicode/utf8
	compress/flate compress/zlib crypto/rand crypto/sha512 encoding/base32 encoding/xml hash/adler32 hash/crc64
	html image image/color image/png io/ioutil net/url`)

// interpreted are generic throughout, so package source has versions of them.
var interpreted = []string{"cmp", "maps", "slices"}

func main() {
	if err := generate(); err != nil {
		log.Fatal(err)
	}
}

func generate() error {
	// One platform for all, so that the output does not depend on where it is made.
	config := &packages.Config{
		Mode: packages.NeedName | packages.NeedTypes | packages.NeedFiles,
		Env:  append(os.Environ(), "GOOS=linux", "GOARCH=amd64"),
	}
	loaded, err := packages.Load(config, slices.Concat(compiled, interpreted)...)
	if err != nil {
		return err
	}
	if packages.PrintErrors(loaded) > 0 {
		return errors.New("some packages do not compile")
	}
	byPath := map[string]*packages.Package{}
	for _, pkg := range loaded {
		byPath[pkg.PkgPath] = pkg
	}
	files := map[string][]byte{}
	if files["tables_gen.go"], err = tables(byPath); err != nil {
		return err
	}
	for _, path := range compiled {
		var data bytes.Buffer
		// An empty file set leaves out positions, and with them this machine's folders.
		if err := gcexportdata.Write(&data, token.NewFileSet(), byPath[path].Types); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		files["data/"+strings.ReplaceAll(path, "/", "-")+".export"] = data.Bytes()
	}
	return write(files)
}

func write(files map[string][]byte) error {
	if err := os.RemoveAll("data"); err != nil {
		return err
	}
	for name, content := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(name, content, 0o666); err != nil {
			return err
		}
	}
	return nil
}
