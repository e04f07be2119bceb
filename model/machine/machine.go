// Package machine holds what a tracker measured of the machine that a run was on. Its
// samples have a time and no step, so they stay apart from the run's metrics.
package machine

import (
	"cmp"
	"math"
	"slices"

	"evoscope/model/curves"
	"evoscope/model/series"
)

// Kind is what a gauge measures.
type Kind uint8

// The kinds, the most telling first. All but Other are percentages.
const (
	GPUUse Kind = iota
	GPUMemory
	CPUUse
	Memory
	Other
)

// Gauge is one thing that is measured.
type Gauge struct {
	Kind Kind
	// Name is a GPU's number or, for the kind Other, the tracker's own key.
	Name string
}

func (g Gauge) String() string {
	switch g.Kind {
	case GPUUse:
		return "GPU " + g.Name + " use %"
	case GPUMemory:
		return "GPU " + g.Name + " memory %"
	case CPUUse:
		return "CPU use %"
	case Memory:
		return "memory %"
	}
	return "other/" + g.Name // so that hundreds of them fold into one section
}

// Sample is a gauge's value at a time in epoch seconds.
type Sample struct {
	Gauge       Gauge
	Time, Value float64
}

// mostGauges is far more than a machine with many GPUs, disks and cores has.
const mostGauges = 5000

// Stats is the samples of a run, by the minutes since the first. The zero value is empty.
type Stats struct {
	began  float64
	gauges map[Gauge]*series.Series
	panels []*curves.Panel // nil after a gauge was added, or began to move
}

// Add stores samples.
func (s *Stats) Add(samples []Sample) {
	for _, sample := range samples {
		if !(sample.Time > 0) || math.IsInf(sample.Time, 0) {
			continue
		}
		if s.gauges == nil {
			s.began = sample.Time
			s.gauges = map[Gauge]*series.Series{}
		}
		values := s.gauges[sample.Gauge]
		if values == nil && len(s.gauges) == mostGauges {
			continue
		}
		if values == nil {
			values = new(series.Series)
			s.gauges[sample.Gauge] = values
		}
		values.Set(math.Round(sample.Time-s.began)/60, sample.Value)
	}
	if len(samples) > 0 {
		s.panels = nil
	}
}

// Empty reports whether nothing was measured.
func (s *Stats) Empty() bool { return len(s.gauges) == 0 }

// Panels returns a chart for each gauge, those of the GPUs first. Other gauges that never moved are left out.
func (s *Stats) Panels() []*curves.Panel {
	if s.panels != nil {
		return s.panels
	}
	var shown []Gauge
	for gauge, values := range s.gauges {
		if stats := values.Stats(); gauge.Kind != Other || stats.Min.Value < stats.Max.Value {
			shown = append(shown, gauge)
		}
	}
	slices.SortFunc(shown, func(a, b Gauge) int {
		if a.Kind == b.Kind && a.Kind != Other { // GPU 2 comes before GPU 10
			return cmp.Or(cmp.Compare(len(a.Name), len(b.Name)), cmp.Compare(a.Name, b.Name))
		}
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name))
	})
	for _, gauge := range shown {
		s.panels = append(s.panels, &curves.Panel{Name: gauge.String(), Series: s.gauges[gauge]})
	}
	return s.panels
}

// GPU is how much of one was used, in percent.
type GPU struct{ MeanUse, MostMemory float64 }

// BusiestGPU returns the one that was used most, or the zero value. A job may see GPUs that it was not given, so a mean would mislead.
func (s *Stats) BusiestGPU() (busiest GPU) {
	for gauge, use := range s.gauges {
		memory := s.gauges[Gauge{GPUMemory, gauge.Name}]
		if gauge.Kind != GPUUse || memory == nil {
			continue
		}
		gpu := GPU{use.Mean(), memory.Stats().Max.Value}
		if cmp.Or(cmp.Compare(gpu.MeanUse, busiest.MeanUse), cmp.Compare(gpu.MostMemory, busiest.MostMemory)) > 0 {
			busiest = gpu
		}
	}
	return busiest
}
