package interp

import (
	"errors"
	"fmt"
	"go/token"
	"reflect"

	"github.com/xrepl-go/xrepl/internal/gokernel"
	"github.com/xrepl-go/xrepl/internal/gokernel/cudac"
	"github.com/xrepl-go/xrepl/internal/gokernel/translate"
	"github.com/xrepl-go/xrepl/interp/internal/origin"
	"github.com/xrepl-go/xrepl/interp/internal/syntax"
	"github.com/xrepl-go/xrepl/xarray"
)

func (s *Session) showKernel(c command) error {
	if syntax.Blank(c.text) {
		return errors.New("%kernel needs a function, as in %kernel math.Sqrt")
	}
	f, err := s.evaluate(c.code())
	if syntax.IsTuple(err) {
		return errors.New("%kernel takes one function, without the arguments of its launch")
	}
	if err != nil {
		return placed{err}
	}
	if f.Kind() == reflect.Interface {
		f = f.Elem()
	}
	if f.Kind() != reflect.Func {
		return fmt.Errorf("%%kernel takes a function, such as the one that you pass to Map, For or Teams, but %s is none", c.text)
	}
	kernel, _, err := translate.Kernel(kindOf(f.Type()), f, origin.Find)
	if err != nil {
		return onceAt(token.Position{Filename: c.code().File, Line: c.code().Line}, fmt.Errorf("%%kernel: %w", err))
	}
	s.print(cudac.Show(kernel))
	return nil
}

// kindOf returns the only call that could launch a function.
func kindOf(signature reflect.Type) gokernel.Kind {
	switch {
	case signature.NumIn() > 0 && signature.In(0) == reflect.TypeFor[xarray.Team]():
		return gokernel.Teams
	case signature.NumOut() > 0:
		return gokernel.Map
	}
	return gokernel.For
}
