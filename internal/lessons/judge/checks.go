package judge

import (
	"fmt"
	"reflect"
)

// checkNames is what a lesson's own checks can use.
const checkNames = `var got, want struct { xp.Stats; Tasks, Chain int; Code string }
var fail func(format string, args ...any)`

// check runs the lesson's own checks, among the names of the answer.
func (c *court) check(got, want *outcome) (fault string) {
	if len(c.Checks) == 0 {
		return ""
	}
	err := c.session.Run("check", checkNames)
	if err == nil {
		for name, o := range map[string]*outcome{"got": got, "want": want} {
			for i, field := range []any{o.stats, o.tasks, o.chain, o.code} {
				c.session.Variable(name).Field(i).Set(reflect.ValueOf(field))
			}
		}
		c.session.Variable("fail").Set(reflect.ValueOf(func(format string, args ...any) {
			fault = fmt.Sprintf(format, args...)
			panic(fault)
		}))
	}
	for i := 0; i < len(c.Checks) && err == nil; i++ {
		err = c.session.Run("check", c.Checks[i])
	}
	if fault == "" && err != nil {
		return "it fails when it is tried out: " + err.Error()
	}
	return fault
}
