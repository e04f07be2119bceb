package plots

import (
	"testing"

	"evoscope/charts"
	"evoscope/model"
	"evoscope/model/curves"
)

// logged writes a point of each name at some steps. The value is twice the step.
func logged(log *curves.Log, steps []float64, names ...string) {
	for _, step := range steps {
		c := curves.NewChunk()
		for i, name := range names {
			c.Keys = append(c.Keys, curves.Key{Parent: -1, Name: name})
			c.Cells = append(c.Cells, curves.Cell{Key: int32(i), Value: 2 * step})
		}
		c.Writes = append(c.Writes, curves.Write{Step: step, CellsEnd: int32(len(names))})
		log.Add(c)
	}
	log.Settle()
}

func plotOf(log *curves.Log, metric string) charts.Plot {
	lines := []Line{{Members: []Member{MemberOfLog(&model.Run{Log: log}, log)}}}
	return NewChart(lines, metric, "", Find).Plot(50, Extent(lines, ""))
}

func TestEachCurveFillsItsChart(t *testing.T) {
	log := &curves.Log{Repeats: curves.ResumedByKey}
	logged(log, []float64{0, 1, 2}, "validation/epoch_loss")
	logged(log, []float64{0, 2, 4}, "batch_loss", "samples", "acc")
	log.Describe("acc", curves.Meta{Axis: "samples"})
	for metric, want := range map[string]float64{"validation/epoch_loss": 2, "batch_loss": 4, "acc": 8} {
		if got := plotOf(log, metric).X; got != (charts.Range{Max: want}) {
			t.Errorf("%s is drawn over %v, want up to %v", metric, got, want)
		}
	}
}

func TestAnEarlierStartIsDrawnBehind(t *testing.T) {
	log := &curves.Log{Repeats: curves.Resumed}
	logged(log, []float64{1, 2, 3, 4, 1, 2}, "loss")
	plot := plotOf(log, "loss")
	behind, front := plot.Layers[0], plot.Layers[len(plot.Layers)-1]
	if !behind.Backdrop || len(behind.Points) != 4 || len(front.Points) != 2 || plot.X.Max != 4 {
		t.Errorf("got %+v", plot)
	}
}
