package device

// pool is the memory of one device. The buffers of ended leases stay in its cache, since allocating is slow.
type pool struct {
	Device
	Usage
	cache     map[int64]*[]Buffer // by size
	liveBytes int64               // after the last collection
	doubtful  int64               // in use when the operation began, but not known to be alive; only a stand-in keeps count
	most      int64               // the most in use at once, but for what is doubtful
	examined  int64               // in use when the last collection began
}

// allowance returns by how much use may grow between collections, and how much the cache may keep.
func (p *pool) allowance() int64 { return max(p.liveBytes, minGrowth, p.Limit/20) }

// due reports whether a collection should come before bytes more are allocated.
func (p *pool) due(bytes int64) bool {
	return p.InUse+bytes > p.Limit || p.InUse-p.liveBytes >= p.allowance()
}

// reuse returns the cached buffer of that size that was used last, or zero.
func (p *pool) reuse(bytes int64) (buffer Buffer) {
	if cached := p.cache[bytes]; cached != nil && len(*cached) > 0 {
		last := len(*cached) - 1
		buffer, *cached, p.Cached = (*cached)[last], (*cached)[:last], p.Cached-bytes
	}
	return buffer
}

func (p *pool) take(bytes int64) (Buffer, error) {
	if buffer := p.reuse(bytes); buffer != 0 {
		return buffer, nil
	}
	if p.InUse+bytes > p.Limit {
		return 0, ErrNoRoom
	}
	p.trim(min(p.allowance(), p.Limit-p.InUse-bytes))
	return p.Alloc(bytes)
}

func (p *pool) keep(buffer Buffer, bytes int64) {
	cached := p.cache[bytes]
	if cached == nil {
		cached = new([]Buffer)
		p.cache[bytes] = cached
	}
	*cached = append(*cached, buffer)
	p.InUse, p.Cached = p.InUse-bytes, p.Cached+bytes
	p.liveBytes = min(p.liveBytes, p.InUse)
}

// trim frees cached buffers until at most keep bytes are left.
func (p *pool) trim(keep int64) {
	for bytes, cached := range p.cache {
		if p.Cached <= keep {
			return
		}
		for len(*cached) > 0 && p.Cached > keep {
			p.Free(p.reuse(bytes))
		}
		if len(*cached) == 0 {
			delete(p.cache, bytes)
		}
	}
}
