package lower

import (
	"fmt"
	"go/ast"

	"github.com/xrepl-go/xrepl/interp/internal/mirror"
)

// A refusal is the panic for a construct that cannot be run.
type refusal string

func refuse(construct, wayRound string) {
	panic(refusal(construct + " is not supported; " + wayRound))
}

// describePanic words a panic of linking for the user.
func describePanic(caught any) string {
	switch caught := caught.(type) {
	case refusal:
		return string(caught)
	case mirror.TooLarge:
		return caught.Error() + ", so use an array of package xp"
	case mirror.Unknown:
		return fmt.Sprintf("type %s is not supported; compile the program with go build instead", caught.Type)
	}
	return fmt.Sprintf("this code is not supported, through a fault in xrepl (%v); compile the program with go build instead", caught)
}

const (
	seesTheStack  = "it would describe the interpreter's stack, so pass on the names that you need"
	logsTheStack  = "it would name a file of the interpreter, so leave the flag out"
	touchesMemory = "use package math or encoding/binary to convert bits, or compile the program with go build"
)

// refused are the names that would give a wrong answer or damage the session, each with a way round.
var refused = map[string]string{
	"runtime.Caller": seesTheStack, "runtime.Callers": seesTheStack, "runtime.FuncForPC": seesTheStack, "runtime.Stack": seesTheStack,
	"runtime.MemProfile": seesTheStack,
	"log.Lshortfile":     logsTheStack, "log.Llongfile": logsTheStack,
	"unsafe.Pointer": touchesMemory, "unsafe.Add": touchesMemory, "unsafe.Slice": touchesMemory,
	"unsafe.SliceData": touchesMemory, "unsafe.String": touchesMemory, "unsafe.StringData": touchesMemory,
}

// screen refuses the first use of a name in refused.
func (k *link) screen() {
	for node := range ast.Preorder(k.unit.Files[0]) {
		name, _ := node.(*ast.Ident)
		if object := k.unit.Info.Uses[name]; object != nil && object.Pkg() != nil && object.Parent() == object.Pkg().Scope() {
			if full := object.Pkg().Path() + "." + object.Name(); refused[full] != "" {
				k.pos = name.Pos()
				refuse(full, refused[full])
			}
		}
	}
}
