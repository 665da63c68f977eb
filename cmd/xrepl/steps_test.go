//go:build unix

package main

import (
	"strings"
	"testing"
)

func TestStepsWaitForAKeyAndHaveTheirEffectIfLeft(t *testing.T) {
	const question = "any key: next step; q: leave‸"
	for _, leave := range []string{"q", ctrlC} {
		u := atPrompt(t)
		u.types("%steps b := collective.AllReduce(xp.Arange(16), \"sum\", collective.Ring());\r", question)
		u.finds("step 1 of 6")
		for _, next := range [][2]string{{up, "step 2 of 6"}, {" ", "step 3 of 6"}} {
			u.types(next[0])
			u.waitsUntil(next[1], func(screen string) bool {
				return strings.HasSuffix(screen, question) && strings.HasPrefix(screen[strings.LastIndex(screen, "\nstep "):], "\n"+next[1])
			})
		}
		u.types(leave, "In [2]: ‸")
		u.runs("b.Ints()", 3, "Out[2]: [24 28 32 36]")
		u.leaves()
	}
}
