package tensorboard

import "evoscope/model/curves"

// order keeps a run's files from being read out of turn, since which launch a point belongs to depends on it.
type order struct {
	lastPart map[string]int32 // the last file that has each tag
	// superseded are the files whose tags a later one has written too.
	superseded map[int32]bool
}

// admits notes a chunk of one file, and refuses it if a later launch has been read already.
func (o *order) admits(chunk *curves.Chunk, part int32) bool {
	if o.lastPart == nil {
		o.lastPart, o.superseded = map[string]int32{}, map[int32]bool{}
	}
	for _, key := range chunk.Keys {
		last, known := o.lastPart[key.Name]
		switch {
		case known && last > part || o.superseded[part]:
			return false
		case known && last < part:
			o.superseded[last] = true
		case len(o.lastPart) >= 2*curves.MaxNames: // the log refuses it anyway
			continue
		}
		o.lastPart[key.Name] = part
	}
	return true
}

// counts follows the steps of one file's tags, to find those that count afresh in each
// epoch. They go back to their first step as a new launch would, but other tags go on.
type counts struct {
	tags        map[string]*count
	values      int
	lastRestart int // the value at which a tag last went back to its first step, or 0
}

type count struct {
	first, last, stride float64
	offset              float64
	lastValue           int
}

// follow marks the file's first write as that of a launch, and reports whether a tag has been seen
// to count afresh. If they are to be counted on, it adds to the steps of such tags.
func (c *counts) follow(chunk *curves.Chunk, countOn bool) (hasCounter bool) {
	if c.tags == nil {
		c.tags = map[string]*count{}
	}
	tags := make([]*count, len(chunk.Keys))
	for i, key := range chunk.Keys {
		if tags[i] = c.tags[key.Name]; tags[i] == nil {
			tags[i] = new(count)
		}
		if len(c.tags) < curves.MaxNames {
			c.tags[key.Name] = tags[i]
		}
	}
	for i := range chunk.Writes {
		w := &chunk.Writes[i]
		w.Opens = c.values == 0
		offset := 0.0
		for _, cell := range chunk.CellsOf(i) {
			tag := tags[cell.Key]
			hasCounter = c.move(tag, w.Step) && cell.Kind == curves.Number || hasCounter
			offset = max(offset, tag.offset)
		}
		if countOn {
			w.Step += offset
		}
	}
	return hasCounter
}

// move reports whether a tag has gone on, although another has gone back since it was last written.
func (c *counts) move(tag *count, step float64) (wentOn bool) {
	c.values++
	switch {
	case tag.lastValue == 0:
		tag.first = step
	case step > tag.last:
		tag.stride = step - tag.last
		wentOn = tag.lastValue < c.lastRestart
	case step < tag.last && step <= tag.first:
		tag.offset += tag.last + tag.stride - step
		if tag.lastValue >= c.lastRestart { // else it follows another tag into the same launch
			c.lastRestart = c.values
		}
	}
	tag.last, tag.lastValue = step, c.values
	return wentOn
}
