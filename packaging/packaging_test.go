package main

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/xrepl-go/xrepl/internal/version"
)

// packed returns a system's packages, with a few bytes in place of the binary, whose compilation takes minutes.
func packed(t *testing.T, system string) map[string][]byte {
	b := build{system, "arm64", time.Unix(1e9, 0).UTC(), os.DirFS(".."), []byte("binary"), []byte("notices")}
	packages := map[string][]byte{}
	if err := b.pack(packages); err != nil {
		t.Fatal(err)
	}
	return packages
}

func TestTheSystemsOwnToolsReadThePackages(t *testing.T) {
	folder, packages := t.TempDir(), packed(t, "linux")
	if !maps.EqualFunc(packages, packed(t, "linux"), bytes.Equal) {
		t.Error("packing again gave other bytes")
	}
	packages["SHA256SUMS"] = checksums(packages)
	for name, content := range packages {
		if err := os.WriteFile(filepath.Join(folder, name), content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	archive, deb := "xrepl-"+version.Number+"-linux-arm64", "xrepl_"+version.Number+"_arm64.deb"
	for line, want := range map[string][]string{
		"sha256sum --check SHA256SUMS":    {archive + ".tar.gz: OK", deb + ": OK"},
		"tar -tvf " + archive + ".tar.gz": {"-rwxr-xr-x", archive + "/xrepl\n", "/LICENSE\n", "/NOTICES\n", "/completions/_xrepl\n", "/docs/tour.md\n", "/internal/lessons/course/01-blocks.md\n"},
		"dpkg-deb --info " + deb:          {"Architecture: arm64", "Version: " + version.Number},
		"dpkg-deb --contents " + deb:      {"./usr/bin/\n", "./usr/bin/xrepl\n", "/man1/xrepl.1.gz\n", "/xrepl/copyright\n", "/xrepl.fish\n"},
	} {
		words := strings.Fields(line)
		t.Run(words[0], func(t *testing.T) {
			if _, err := exec.LookPath(words[0]); err != nil {
				t.Skip(err)
			}
			tool := exec.CommandContext(t.Context(), words[0], words[1:]...)
			tool.Dir, tool.Env = folder, append(os.Environ(), "LC_ALL=C")
			got, err := output(tool)
			if err != nil || slices.ContainsFunc(want, func(part string) bool { return !strings.Contains(got+"\n", part) }) {
				t.Errorf("%s gave error %v, or lacks one of %q:\n%s", line, err, want, got)
			}
		})
	}
}

func TestWindowsGetsAZipWithAnExe(t *testing.T) {
	name := "xrepl-" + version.Number + "-windows-arm64"
	content := packed(t, "windows")[name+".zip"]
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		t.Fatal(err)
	}
	if got, err := fs.ReadFile(archive, name+"/xrepl.exe"); string(got) != "binary" {
		t.Errorf("got %q and %v", got, err)
	}
}

func TestNoticesCoverWhatIsLinked(t *testing.T) {
	t.Chdir("..")
	b := build{system: "linux", architecture: "amd64"}
	if err := b.gatherNotices(); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"Go: LICENSE", "traefik/yaegi v", "Apache License", "Bigelow & Holmes", "Cephes-LICENSE"} {
		if !bytes.Contains(b.notices, []byte(want)) {
			t.Errorf("the notices lack %q", want)
		}
	}
	if _, err := noticesOf("unlicensed", fstest.MapFS{"README": {}}); err == nil {
		t.Error("a module without a licence passes")
	}
}
