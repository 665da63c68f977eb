//go:build unix

package main

import (
	"os"
	"strings"
	"testing"
)

// Nobody can write under a file, not even root.
func TestAHomeThatCannotBeWrittenCostsAWarningWhereSomethingIsLost(t *testing.T) {
	for _, home := range []string{"", os.DevNull + "/home"} {
		homeless := []string{"HOME=" + home, "XDG_STATE_HOME=", "XDG_CACHE_HOME=", "XDG_CONFIG_HOME="}
		for command, warning := range map[string]string{
			"xrepl -e 'xp.Arange(4)'": "", "echo 'xp.Arange(4)' | xrepl": "", "xrepl demo": "", "xrepl doctor": "",
			"printf '%%skip\\n%%skip\\n' | xrepl learn 1": "warning: progress is not kept",
		} {
			cmd := prepare(t, "sh", "-c", command)
			cmd.Env = append(cmd.Env, homeless...)
			got := finish(t, cmd)
			if _, rest, _ := strings.Cut(got.stderr, "\n"); got.status != 0 || got.stdout == "" || rest != "" ||
				!strings.HasPrefix(got.stderr, warning) || warning == "" && got.stderr != "" {
				t.Errorf("HOME=%s %s: got status %d and %q, want %q", home, command, got.status, got.stderr, warning)
			}
		}
		u := atPrompt(t, homeless...)
		u.runs("6 * 7", 2, "Out[1]: 42")
		u.leaves()
		if seen := u.written.String(); strings.Count(seen, "warning: ") != 1 || !strings.Contains(seen, "history is not kept") {
			t.Errorf("HOME=%s: want one warning about the history:\n%s", home, u.screen)
		}
	}
}
