package main

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// A .go case is run with "xrepl run", and a .cells case is piped to the prompt. Each starts in an empty folder
// with a copy of the data folder beside it. Comments say what must happen:
//
//	// want: TEXT     .go: the next line of standard output, and no other line is printed
//	                  .cells: a later line of standard output, with or without "Out[N]: "
//	// shows: REGEX   found later in standard output
//	// hides: REGEX   found nowhere in standard output
//	// error: REGEX   found later in standard error, in any letter case; the exit status is 1
//	// exit: N        the exit status
//	// devices: N...  one run for each count (default: 1 3 4 for a .go case that uses arrays, else 4)
//	// flags: ...     more command-line flags
var directive = regexp.MustCompile(`(?m)[ \t]*// (want|shows|hides|error|exit|devices|flags):(?: (.*))?$`)

var (
	stackTrace    = regexp.MustCompile(`(?m)^goroutine \d+ .*\[`)
	trailingSpace = regexp.MustCompile(`(?m)[ \t\r]+$`)
)

type acceptanceCase struct {
	path     string
	source   string // without the directives, so that an echoed line cannot satisfy its own
	script   bool
	lines    []string // all of a script's output
	shows    []string
	hides    []string
	errors   []string
	settings map[string]string
}

func readCase(t *testing.T, path string) acceptanceCase {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	c := acceptanceCase{path: path, script: filepath.Ext(path) == ".go", settings: map[string]string{}}
	c.source = directive.ReplaceAllString(string(data), "")
	for _, found := range directive.FindAllStringSubmatch(string(data), -1) {
		switch key, text := found[1], strings.TrimRight(found[2], " \t\r"); {
		case key == "want" && c.script:
			c.lines = append(c.lines, text)
		case key == "want":
			c.shows = append(c.shows, `^(?:Out\[\d+\]: )?`+regexp.QuoteMeta(text)+`$`)
		case key == "shows":
			c.shows = append(c.shows, text)
		case key == "hides":
			c.hides = append(c.hides, text)
		case key == "error":
			c.errors = append(c.errors, "(?i)"+text)
		default:
			c.settings[key] = text
		}
	}
	if len(c.lines)+len(c.shows)+len(c.errors) == 0 && c.settings["exit"] == "" {
		t.Fatal("the case expects nothing")
	}
	return c
}

func (c acceptanceCase) deviceCounts() []string {
	usual := "4"
	if c.script && strings.Contains(c.source, "xp.") {
		usual = "1 3 4"
	}
	return strings.Fields(cmp.Or(c.settings["devices"], usual))
}

func (c acceptanceCase) run(t *testing.T, devices string, flags ...string) outcome {
	cmd := prepare(t, "xrepl", append(flags, strings.Fields(c.settings["flags"])...)...)
	cmd.Env = append(cmd.Env, "XREPL_DEVICES="+devices)
	if data := filepath.Join(filepath.Dir(c.path), "data"); exists(data) {
		if err := os.CopyFS(filepath.Join(cmd.Dir, "data"), os.DirFS(data)); err != nil {
			t.Fatal(err)
		}
	}
	if name := filepath.Base(c.path); c.script {
		if err := os.WriteFile(filepath.Join(cmd.Dir, name), []byte(c.source), 0o600); err != nil {
			t.Fatal(err)
		}
		cmd.Args = append(cmd.Args, "run", name)
	} else {
		cmd.Stdin = strings.NewReader(c.source)
	}
	return finish(t, cmd)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (c acceptanceCase) judge(t *testing.T, got outcome) {
	status := cmp.Or(c.settings["exit"], strconv.Itoa(min(len(c.errors), 1)))
	if strconv.Itoa(got.status) != status || stackTrace.MatchString(got.stderr) {
		t.Fatalf("exit status %d, want %s and no stack trace:\n%s", got.status, status, got.stderr)
	}
	stdout := strings.TrimSuffix(trailingSpace.ReplaceAllString(got.stdout, ""), "\n")
	if want := strings.Join(c.lines, "\n"); c.lines != nil && stdout != want {
		t.Errorf("got\n%s\nwant\n%s", stdout, want)
	}
	findInOrder(t, stdout, c.shows)
	findInOrder(t, got.stderr, c.errors)
	for _, pattern := range c.hides {
		if regexp.MustCompile("(?m)" + pattern).MatchString(stdout) {
			t.Errorf("/%s/ is in\n%s", pattern, stdout)
		}
	}
}

func findInOrder(t *testing.T, text string, patterns []string) {
	t.Helper()
	rest := text
	for _, pattern := range patterns {
		// Package regexp has no lookahead, with which a case asks for several things in any order.
		if flags, wanted, ok := strings.Cut(pattern, `\A(?=`); ok {
			for part := range strings.SplitSeq(strings.TrimSuffix(wanted, ")"), ")(?=") {
				findInOrder(t, rest, []string{flags + `\A` + part})
			}
			continue
		}
		found := regexp.MustCompile("(?m)" + pattern).FindStringIndex(rest)
		if found == nil {
			t.Fatalf("/%s/ is missing, or out of order, in\n%s", pattern, text)
		}
		rest = rest[found[1]:]
	}
}

func TestAcceptanceCases(t *testing.T) {
	paths, _ := filepath.Glob("testdata/cases/*/*.*")
	if len(paths) == 0 {
		t.Fatal("no cases")
	}
	for _, path := range paths {
		t.Run(filepath.Base(filepath.Dir(path))+"/"+filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			c := readCase(t, path)
			for _, count := range c.deviceCounts() {
				t.Run(count, func(t *testing.T) { c.judge(t, c.run(t, "cpu:"+count)) })
			}
		})
	}
}
