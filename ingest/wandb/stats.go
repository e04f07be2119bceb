package wandb

import (
	"strings"

	"evoscope/ingest/internal/wire"
	"evoscope/model/jsontree"
	"evoscope/model/machine"
)

// The fields of a stats record.
const (
	statsTime = 2
	statsItem = 3
)

// appendStats adds the samples of a stats record.
func appendStats(samples []machine.Sample, record []byte) []machine.Sample {
	values := jsontree.Value{Kind: jsontree.Object}
	for _, item := range wire.Repeated(record, statsItem) {
		stat := leafOf(item)
		values.Items = append(values.Items, stat.value.Named(stat.path[0]))
	}
	return appendSamples(samples, seconds(wire.Nested(record, statsTime)), values)
}

func appendSamples(samples []machine.Sample, time float64, values jsontree.Value) []machine.Sample {
	for _, value := range values.Leaves(".") {
		if value.Kind == jsontree.Number {
			samples = append(samples, machine.Sample{Gauge: gaugeOf(value.Key), Time: time, Value: value.Float()})
		}
	}
	return samples
}

func gaugeOf(key string) machine.Gauge {
	key = strings.TrimPrefix(key, "system.")
	rest, isGPU := strings.CutPrefix(key, "gpu.")
	device, measure, _ := strings.Cut(rest, ".")
	switch {
	case isGPU && measure == "gpu":
		return machine.Gauge{Kind: machine.GPUUse, Name: device}
	case isGPU && measure == "memoryAllocated":
		return machine.Gauge{Kind: machine.GPUMemory, Name: device}
	case key == "cpu":
		return machine.Gauge{Kind: machine.CPUUse}
	case key == "memory", key == "memory_percent":
		return machine.Gauge{Kind: machine.Memory}
	}
	return machine.Gauge{Kind: machine.Other, Name: key}
}
