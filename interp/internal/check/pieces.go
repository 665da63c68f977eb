package check

import (
	"go/types"

	"github.com/xrepl-go/xrepl/interp/internal/syntax"
)

// Pieces is a cell that is put together from texts with a scope each, so that one name can mean several things in it.
// Unless it is discarded, Bind must come before Commit.
type Pieces struct {
	*Cell
	allUsers users
}

// Pieces returns a cell that has no piece yet.
func (c *Checker) Pieces() *Pieces { return &Pieces{&Cell{checker: c}, users{}} }

// Add checks a piece that sees no earlier names but those in scope, and returns those that it binds.
func (p *Pieces) Add(source syntax.Cell, scope map[string]types.Object) (map[string]types.Object, error) {
	p.text, p.scope, p.names, p.users = source, scope, map[string]types.Object{}, users{}
	err := p.checkRuns(source)
	for user, names := range p.users {
		for name := range names {
			p.allUsers.add(user, name)
		}
	}
	return p.names, err
}

// Bind says which objects of the pieces get names. The only warnings are then of the code that keeps their old ones.
func (p *Pieces) Bind(names map[string]types.Object) {
	p.names, p.users, p.warnings = names, p.allUsers, nil
	p.warnOfOld()
}
