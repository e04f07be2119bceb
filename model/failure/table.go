package failure

// Table numbers messages from 1, and their kinds from 0, so that each is taken apart only once.
type Table struct {
	entries       []Entry
	byText, byKey map[string]int32
}

// Entry is one message. Those of one Kind have the same cause.
type Entry struct {
	Full, Brief string
	Kind        int32
}

// Add returns the number of a message.
func (t *Table) Add(message string) int32 {
	if id, ok := t.byText[message]; ok {
		return id
	}
	if t.byText == nil {
		t.byText = map[string]int32{}
		t.byKey = map[string]int32{}
	}
	brief := Brief(message)
	key := causeKey(brief)
	kind, ok := t.byKey[key]
	if !ok {
		kind = int32(len(t.byKey))
		t.byKey[key] = kind
	}
	t.entries = append(t.entries, Entry{message, brief, kind})
	t.byText[message] = int32(len(t.entries))
	return int32(len(t.entries))
}

// Entry returns the message with a number.
func (t *Table) Entry(id int32) Entry { return t.entries[id-1] }

// Of returns the entry of a message, which it adds if need be.
func (t *Table) Of(message string) Entry { return t.Entry(t.Add(message)) }

// Kinds returns how many kinds there are.
func (t *Table) Kinds() int { return len(t.byKey) }
