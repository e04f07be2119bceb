package wandb

import (
	"cmp"
	"strings"

	"evoscope/ingest/internal/wire"
	"evoscope/model/curves"
	"evoscope/model/metricname"
)

// definitions are what define_metric said: a metric's x axis, its direction, and whether to chart it.
type definitions struct {
	byName map[string]definition
	globs  []definition
	// order is the names as they were defined, by which an old record points to its axis.
	order []string
	// metrics are those of the history, from W&B's name, in which dots join a path, to ours.
	metrics map[string]string
	// changed are our names of the metrics that must be described again, with W&B's.
	changed map[string]string
}

type definition struct {
	prefix             string // of a glob
	axis               string
	goal               uint64
	keepsMin, keepsMax bool
	hidden             bool
}

// The fields of a metric record, and of the messages inside it.
const (
	metricName, metricGlob      = 1, 2
	metricAxis, metricAxisIndex = 4, 5
	metricOptions, optionHidden = 6, 2
	metricSummary               = 7
	summaryMin, summaryMax      = 1, 2
	metricGoal                  = 8
	goalMinimise, goalMaximise  = 1, 2
	metricControl, overwrites   = 9, 1
	metricIsFromGlob            = 10
)

func newDefinitions() *definitions {
	return &definitions{byName: map[string]definition{}, metrics: map[string]string{}, changed: map[string]string{}}
}

func (d *definitions) add(record []byte) {
	if wire.Bits(record, metricIsFromGlob) != 0 {
		return
	}
	if glob := wire.Text(record, metricGlob); glob != "" {
		d.globs = append(d.globs, d.merged(definition{prefix: strings.TrimSuffix(glob, "*")}, record))
		for name, ours := range d.metrics {
			d.changed[ours] = name
		}
		return
	}
	name := strings.ReplaceAll(wire.Text(record, metricName), `\.`, ".")
	earlier, known := d.byName[name]
	if !known {
		d.order = append(d.order, name)
	}
	if wire.Bits(wire.Nested(record, metricControl), overwrites) != 0 {
		earlier = definition{}
	}
	d.byName[name] = d.merged(earlier, record)
	if ours, logged := d.metrics[name]; logged {
		d.changed[ours] = name
	}
}

func (d *definitions) merged(into definition, record []byte) definition {
	if index := wire.Bits(record, metricAxisIndex); index > 0 && index <= uint64(len(d.order)) {
		into.axis = d.order[index-1]
	}
	summary := wire.Nested(record, metricSummary)
	into.axis = cmp.Or(wire.Text(record, metricAxis), into.axis)
	into.goal = cmp.Or(wire.Bits(record, metricGoal), into.goal)
	into.keepsMin = into.keepsMin || wire.Bits(summary, summaryMin) != 0
	into.keepsMax = into.keepsMax || wire.Bits(summary, summaryMax) != 0
	into.hidden = into.hidden || wire.Bits(wire.Nested(record, metricOptions), optionHidden) != 0
	return into
}

// meet notes the keys of a chunk.
func (d *definitions) meet(r *rows) {
	ours := r.names("/")
	for i, name := range r.names(".") {
		if _, known := d.metrics[name]; !known && len(d.metrics) < curves.MaxNames {
			d.metrics[name] = ours[i]
			d.changed[ours[i]] = name
		}
	}
}

// news returns what there is to say of the metrics that are new, or were defined since it was last asked.
func (d *definitions) news() map[string]curves.Meta {
	metas := map[string]curves.Meta{}
	for ours, name := range d.changed {
		found, defined := d.of(name)
		if !defined {
			continue
		}
		meta := curves.Meta{Direction: found.direction(), Hidden: found.hidden}
		if found.axis != name && found.axis != "_step" {
			meta.Axis = cmp.Or(d.metrics[found.axis], found.axis)
		}
		metas[ours] = meta
	}
	clear(d.changed)
	return metas
}

// of returns a metric's own definition, or else that of the most particular glob.
func (d *definitions) of(name string) (found definition, defined bool) {
	if own, named := d.byName[name]; named {
		return own, true
	}
	for _, glob := range d.globs {
		if strings.HasPrefix(name, glob.prefix) && len(glob.prefix) >= len(found.prefix) {
			found, defined = glob, true
		}
	}
	return found, defined
}

func (d definition) direction() (direction metricname.Direction) {
	switch {
	case d.goal == goalMinimise:
		return metricname.Lower
	case d.goal == goalMaximise, d.keepsMax && !d.keepsMin:
		return metricname.Higher
	case d.keepsMin && !d.keepsMax:
		return metricname.Lower
	}
	return direction
}
