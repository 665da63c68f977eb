package engine

// Blocks computes and combines a, and returns what Block gives for each of its blocks.
func (op *Op) Blocks(a *Array) ([]*Array, error) {
	if err := op.Settle(a); err != nil || a.local {
		return []*Array{a}, err
	}
	homes, from := a.blocks()
	blocks := make([]*Array, len(homes))
	for i, home := range homes {
		blocks[i] = &Array{a.base, a.view.Part(home.Region), scope{only: from[i] + 1, refusal: a.refusal}}
	}
	return blocks, nil
}
