package gokernel

// rewriter copies bodies without their lines. It copies the nesting itself, so that each break leads to the copy of its
// block, and leaves the rest to two functions. Those may call put, for statements that must come before their result.
type rewriter struct {
	condition func(Expr) Expr // of an If or a Loop
	simple    func(Stmt) Stmt // an Assign, a Store, a Clear, a Check or a Barrier
	blocks    map[*Block]*Block
	body      []Stmt // so far, of the innermost statement
}

func newRewriter(condition func(Expr) Expr, simple func(Stmt) Stmt) *rewriter {
	return &rewriter{condition: condition, simple: simple, blocks: map[*Block]*Block{}}
}

func (r *rewriter) emit(s Stmt) { r.body = append(r.body, s) }

// put emits the assignment of a value to a new variable.
func (r *rewriter) put(value Expr) *Var {
	assign := Put("temporary", value)
	r.emit(assign)
	return assign.Var
}

// collect returns what write emits.
func (r *rewriter) collect(write func()) (body []Stmt) {
	outer := r.body
	r.body = nil
	write()
	body, r.body = r.body, outer
	return body
}

// statements returns the copy of a body.
func (r *rewriter) statements(body []Stmt) []Stmt { return r.collect(func() { r.copy(body) }) }

func (r *rewriter) copy(body []Stmt) {
	for _, s := range body {
		switch s := s.(type) {
		case *Line:
		case *If:
			r.emit(&If{r.condition(s.Cond), r.statements(s.Then), r.statements(s.Else)})
		case *Loop:
			r.emit(r.loop(s))
		case *Block:
			block := new(Block)
			r.blocks[s] = block
			block.Body = r.statements(s.Body)
			r.emit(block)
		case *Break:
			r.emit(&Break{r.blocks[s.Block]})
		default:
			r.emit(r.simple(s))
		}
	}
}

// loop keeps a condition in a variable if it takes statements to compute, and computes it again after each turn.
func (r *rewriter) loop(s *Loop) *Loop {
	before := len(r.body)
	while := r.condition(s.While)
	if len(r.body) == before {
		return &Loop{while, r.statements(s.Body)}
	}
	goesOn := r.put(while)
	return &Loop{goesOn, r.collect(func() {
		r.copy(s.Body)
		r.emit(&Assign{goesOn, r.condition(s.While)})
	})}
}
