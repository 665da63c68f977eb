package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

var allPlatforms = []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64"}

func main() {
	log.SetFlags(0)
	if len(os.Args) < 2 {
		log.Fatal("usage: go run ./packaging FOLDER [OS/ARCH]...")
	}
	platforms := os.Args[2:]
	if len(platforms) == 0 {
		platforms = allPlatforms
	}
	if err := release(os.Args[1], platforms); err != nil {
		log.Fatal(err)
	}
}

// release writes the platforms' packages and their checksums into a folder.
func release(folder string, platforms []string) error {
	date, err := sourceDate()
	if err != nil {
		return err
	}
	packages := map[string][]byte{}
	for _, platform := range platforms {
		if !slices.Contains(allPlatforms, platform) {
			return fmt.Errorf("%s is not one of the platforms %v", platform, allPlatforms)
		}
		log.Println("building for", platform)
		b := build{date: date, source: os.DirFS(".")}
		b.system, b.architecture, _ = strings.Cut(platform, "/")
		if err := errors.Join(b.compile(), b.gatherNotices()); err != nil {
			return err
		}
		if err := b.pack(packages); err != nil {
			return err
		}
	}
	packages["SHA256SUMS"] = checksums(packages)
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	for name, content := range packages {
		if err := os.WriteFile(filepath.Join(folder, name), content, 0o666); err != nil {
			return err
		}
	}
	return nil
}

// checksums returns what "sha256sum --check" reads.
func checksums(packages map[string][]byte) (list []byte) {
	for _, name := range slices.Sorted(maps.Keys(packages)) {
		list = fmt.Appendf(list, "%x  %s\n", sha256.Sum256(packages[name]), name)
	}
	return list
}

func sourceDate() (date time.Time, err error) {
	text := os.Getenv("SOURCE_DATE_EPOCH")
	if text == "" {
		if text, err = output(exec.Command("git", "log", "-1", "--format=%ct")); err != nil {
			return date, fmt.Errorf("%w; outside a clone, set SOURCE_DATE_EPOCH", err)
		}
	}
	seconds, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return date, fmt.Errorf("SOURCE_DATE_EPOCH is %q, and not a number of seconds", text)
	}
	return time.Unix(seconds, 0).UTC(), nil
}

func output(command *exec.Cmd) (string, error) {
	command.Stderr = os.Stderr
	text, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w", command, err)
	}
	return string(bytes.TrimSpace(text)), nil
}
