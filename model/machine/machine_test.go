package machine

import (
	"slices"
	"testing"
)

func TestGPUsComeFirstAndConstantsAreLeftOut(t *testing.T) {
	var stats Stats
	for i, at := range []float64{1.7e9, 1.7e9 + 90} {
		stats.Add([]Sample{
			{Gauge{Other, "disk.total"}, at, 500}, {Gauge{Other, "network.sent"}, at, float64(i)}, {Gauge{Kind: CPUUse}, at, 7},
			{Gauge{GPUMemory, "2"}, at, 40}, {Gauge{GPUUse, "10"}, at, 0}, {Gauge{GPUUse, "2"}, at, 90}, {Gauge{Kind: Memory}, 0, 1},
		})
	}
	var names []string
	for _, panel := range stats.Panels() {
		names = append(names, panel.Name)
	}
	if want := []string{"GPU 2 use %", "GPU 10 use %", "GPU 2 memory %", "CPU use %", "other/network.sent"}; !slices.Equal(names, want) {
		t.Errorf("got %q, want %q", names, want)
	}
	if gpu := stats.BusiestGPU(); gpu != (GPU{90, 40}) {
		t.Errorf("the busiest GPU is %v", gpu)
	}
	if minute := stats.Panels()[0].Series.LastStep(); minute != 1.5 {
		t.Errorf("the last sample is at minute %v, want 1.5", minute)
	}
}
