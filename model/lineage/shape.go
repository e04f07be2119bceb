package lineage

// Shape describes the family trees of a start, for laying them out.
type Shape struct {
	// Roots are the programs without a parent: the best one's first, then in order.
	Roots []*Program

	start *Start
	nodes []shapeNode // by index in the start
}

type shapeNode struct {
	parent, heir, best int32 // indexes, or Unknown
	size, waiting      int32
}

// Shape measures the trees. It holds until the next Settle.
func (s *Start) Shape() *Shape {
	if s.shape != nil && s.shapeAt == s.run.version {
		return s.shape
	}
	if s.shape == nil {
		s.shape = &Shape{start: s}
	}
	h := s.shape
	s.shapeAt, h.Roots, h.nodes = s.run.version, h.Roots[:0], h.nodes[:0]
	for i, p := range s.Programs {
		node := shapeNode{parent: Unknown, heir: Unknown, best: int32(i), size: 1, waiting: int32(len(p.Children))}
		if p.Parent != nil {
			node.parent = int32(s.Index(p.Parent))
		} else {
			h.Roots = append(h.Roots, p)
		}
		h.nodes = append(h.nodes, node)
	}
	// A program is added to its parent once all its own children have been.
	for i := len(h.nodes) - 1; i >= 0; i-- {
		for at := int32(i); at != Unknown && h.nodes[at].waiting == 0; at = h.nodes[at].parent {
			h.nodes[at].waiting = Unknown
			h.addToParent(at)
		}
	}
	for i, root := range h.Roots {
		if h.Best(root) == s.Best() {
			copy(h.Roots[1:i+1], h.Roots[:i])
			h.Roots[0] = root
			break
		}
	}
	return h
}

func (h *Shape) addToParent(child int32) {
	node := &h.nodes[child]
	if node.parent == Unknown {
		return
	}
	parent := &h.nodes[node.parent]
	parent.size, parent.waiting = parent.size+node.size, parent.waiting-1
	if parent.heir == Unknown || h.better(node.best, h.nodes[parent.heir].best) {
		parent.heir = child
	}
	if h.better(node.best, parent.best) {
		parent.best = node.best
	}
}

func (h *Shape) better(a, b int32) bool {
	s := h.start
	p, q := s.Programs[a], s.Programs[b]
	if best := s.Best(); p == best || q == best {
		return p == best
	}
	if a > b {
		return s.run.beats(p, q) && q.Scored() || p.Scored() && !q.Scored()
	}
	return !q.Scored() || p.Scored() && !s.run.beats(q, p)
}

// Heir returns the child that leads to a program's best descendant, or nil.
func (h *Shape) Heir(p *Program) *Program {
	if heir := h.nodes[h.start.Index(p)].heir; heir != Unknown {
		return h.start.Programs[heir]
	}
	return nil
}

// Best returns the best of a program and its descendants.
func (h *Shape) Best(p *Program) *Program { return h.start.Programs[h.nodes[h.start.Index(p)].best] }

// Descendants returns how many a program has.
func (h *Shape) Descendants(p *Program) int { return int(h.nodes[h.start.Index(p)].size) - 1 }
