package lineage

// Hidden returns a run with the same facts but no recorded code, as if read from a
// trace with default settings, so that what it rebuilds can be held against the truth.
// Where quoted is false, only a program without a parent is known from its children.
func (r *Run) Hidden(quoted bool) *Run {
	hidden, sources := NewRunWith(r.rules), map[*Source]*Source{}
	var facts []Fact
	for _, p := range r.order {
		for f := p.facts; f != nil; f = f.next {
			if sources[f.Source] == nil {
				source := *f.Source
				if source.Store != nil {
					source.Store = codeless{source.Store}
				}
				sources[f.Source] = &source
			}
			fact := *f
			fact.Source, fact.next = sources[f.Source], nil
			fact.Code, fact.HasCode, fact.HasParentCode = 0, false, false
			if !quoted && p.Parent != nil && p.Parent.Parent != nil {
				fact.ParentCode = 0
			}
			facts = append(facts, fact)
		}
	}
	hidden.Add(facts)
	hidden.Settle()
	return hidden
}

type codeless struct{ Store }

func (s codeless) Load(f *Fact) (*Record, error) {
	record, err := s.Store.Load(f)
	if err == nil {
		record.Code, record.ParentCode = "", ""
	}
	return record, err
}
