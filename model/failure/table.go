package failure

import "cmp"

// Table numbers messages from 1, and their kinds from 0, so that each is taken apart only once.
type Table struct {
	entries       []Entry
	byText, byKey map[string]int32
	classes       []string // by kind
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
	t.entries = append(t.entries, Entry{message, brief, t.kindOf(brief)})
	t.byText[message] = int32(len(t.entries))
	return int32(len(t.entries))
}

// kindOf joins an error with a class and the same one without, but not those of two classes.
func (t *Table) kindOf(brief string) int32 {
	key, class := keyOf(brief), classOf(brief)
	kind, known := t.byKey[key]
	if known && class != "" && cmp.Or(t.classes[kind], class) != class {
		key = class + key
		kind, known = t.byKey[key]
	}
	if !known {
		kind = int32(len(t.classes))
		t.byKey[key] = kind
		t.classes = append(t.classes, class)
	}
	t.classes[kind] = cmp.Or(t.classes[kind], class)
	return kind
}

// Entry returns the message with a number.
func (t *Table) Entry(id int32) Entry { return t.entries[id-1] }

// Of returns the entry of a message, which it adds if need be.
func (t *Table) Of(message string) Entry { return t.Entry(t.Add(message)) }

// Kinds returns how many kinds there are.
func (t *Table) Kinds() int { return len(t.byKey) }
