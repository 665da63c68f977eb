package main

import (
	"crypto/md5"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/xrepl-go/xrepl/internal/version"
)

// maintainer needs an address in Debian's formats, and the project has none.
const maintainer = "The xrepl authors <maintainers@xrepl.invalid>"

const control = `Package: xrepl
Version: %s
Architecture: %s
Maintainer: ` + maintainer + `
Installed-Size: %d
Depends: libc6
Suggests: libopenblas0, openmpi-bin | mpich
Section: science
Priority: optional
Homepage: https://github.com/xrepl-go/xrepl
Description: Go prompt for arrays whose blocks lie on several GPUs
 After each step xrepl shows where every block of an array lies, its coherence
 state, and the bytes that moved. Expressions run as fused CUDA kernels.
 Without a GPU it runs on CPU devices, with the same tables.
`

const changelog = `xrepl (%s) unstable; urgency=medium

  * Built from the release of the same number.

 -- ` + maintainer + `  %s
`

// deb returns the Debian package, as deb(5) lays it out. Go and Debian have the same names for both architectures.
func (b *build) deb() ([]byte, error) {
	files, err := b.installedFiles()
	if err != nil {
		return nil, err
	}
	var sums []byte
	kibibytes := 0
	for _, f := range files {
		sums = fmt.Appendf(sums, "%x  %s\n", md5.Sum(f.content), f.name[len("./"):])
		kibibytes += (len(f.content) + 1023) / 1024
	}
	about := fmt.Appendf(nil, control, version.Number, b.architecture, kibibytes)
	head, errHead := tarOf([]file{{"./control", readable, about}, {"./md5sums", readable, sums}}, b.date)
	data, errData := tarOf(files, b.date)

	archive := []byte("!<arch>\n")
	for _, f := range []file{{"debian-binary", readable, []byte("2.0\n")}, {"control.tar.gz", readable, head}, {"data.tar.gz", readable, data}} {
		archive = fmt.Appendf(archive, "%-16s%-12d%-6d%-6d%-8o%-10d`\n%s", f.name, b.date.Unix(), 0, 0, uint32(f.mode), len(f.content), f.content)
		if len(archive)%2 == 1 {
			archive = append(archive, '\n')
		}
	}
	return archive, errors.Join(errHead, errData)
}

// installedFiles returns the package's files, at the places that Debian's policy and shells have for them.
func (b *build) installedFiles() ([]file, error) {
	const share, doc = "./usr/share/", "./usr/share/doc/xrepl/"
	var failures error
	read := func(path string) []byte {
		content, err := fs.ReadFile(b.source, path)
		failures = errors.Join(failures, err)
		return content
	}
	files := []file{
		{"./usr/bin/xrepl", executable, b.binary},
		{share + "man/man1/xrepl.1.gz", readable, gzipped(read("packaging/xrepl.1"))},
		{share + "bash-completion/completions/xrepl", readable, read("packaging/completions/xrepl.bash")},
		{share + "zsh/vendor-completions/_xrepl", readable, read("packaging/completions/_xrepl")},
		{share + "fish/vendor_completions.d/xrepl.fish", readable, read("packaging/completions/xrepl.fish")},
		{doc + "copyright", readable, append(read("LICENSE"), "\nNOTICES.gz, in this folder, has the terms of the other software in the binary.\n"...)},
		{doc + "NOTICES.gz", readable, gzipped(b.notices)},
		{doc + "changelog.gz", readable, gzipped(fmt.Appendf(nil, changelog, version.Number, b.date.Format(time.RFC1123Z)))},
	}
	pages, err := b.copies(manual, doc)
	return append(files, pages...), errors.Join(failures, err)
}
