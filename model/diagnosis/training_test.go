package diagnosis

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"evoscope/model/curves"
	"evoscope/model/metricname"
)

// shapes give each metric's value at a step.
type shapes map[string]func(step float64) float64

// watch plays a log point by point, and returns the steps at which each rule began or ended, and what it found last.
func watch(steps int, headline string, metrics shapes) (flips map[string][]int, found map[string]Change) {
	log := new(curves.Log)
	flips, found = map[string][]int{}, map[string]Change{}
	for step := range steps {
		write(log, step, metrics)
		t := TrainingOf(log, log.Panels(), &curves.Panel{Name: headline, Series: log.Metric(headline).Series}, metricname.LowerIsBetter(headline))
		for name, rule := range rulesOf(t) {
			held := len(flips[name])%2 == 1
			change, holds := rule(held)
			if holds != held {
				flips[name] = append(flips[name], step)
			}
			found[name] = change
		}
	}
	return flips, found
}

func write(log *curves.Log, step int, metrics shapes) {
	chunk := curves.NewChunk()
	for i, name := range slices.Sorted(maps.Keys(metrics)) {
		chunk.Keys = append(chunk.Keys, curves.Key{Parent: -1, Name: name})
		chunk.Cells = append(chunk.Cells, curves.Cell{Key: int32(i), Value: metrics[name](float64(step))})
	}
	chunk.Writes = append(chunk.Writes, curves.Write{Step: float64(step), CellsEnd: int32(len(chunk.Cells))})
	log.Add(chunk)
	log.Settle()
}

func rulesOf(t Training) map[string]func(held bool) (Change, bool) {
	return map[string]func(bool) (Change, bool){
		"regressed": t.Regressed, "entropy": t.EntropyCollapsed, "truncated": t.Truncated, "flat": t.NoSignal,
		"overfitting": func(held bool) (Change, bool) {
			overfit, holds := t.Overfitting(held)
			return overfit.Change, holds
		},
		"diverged": func(bool) (Change, bool) {
			divergence, holds := t.log.Diverged(t.headline)
			return Change(divergence), holds
		},
	}
}

// jump is one value before a step, and another from it on.
func jump(at, before, after float64) func(float64) float64 {
	return func(step float64) float64 {
		if step < at {
			return before
		}
		return after
	}
}

func falling(step float64) float64 { return 0.1 + 10/(step+5) }

func learning(step float64) float64 { return 1 - math.Exp(-step/30) }

func TestTroubleIsFoundOnceWhereItBegan(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	noisy := func(shape func(float64) float64) func(float64) float64 {
		return func(step float64) float64 { return shape(step) * (1 + 0.03*rng.NormFloat64()) }
	}
	collapsing := noisy(func(step float64) float64 { return learning(step) * jump(200, 1, 0.05)(step) })
	for _, c := range []struct {
		rule, headline string
		metrics        shapes
	}{
		{"diverged", "loss", shapes{"loss": func(step float64) float64 { return falling(step) + math.Pow(3, step-199) }}},
		{"diverged", "loss", shapes{"loss": jump(200, 1, 0), "grad_norm": jump(200, 1, math.NaN())}},
		{"overfitting", "val_loss", shapes{"loss": func(step float64) float64 { return 2 - step/200 }, "val_loss": func(step float64) float64 { return 1 + math.Abs(step-200)/100 }}},
		{"regressed", "reward", shapes{"reward": collapsing}},
		{"entropy", "reward", shapes{"reward": collapsing, "actor/entropy": noisy(jump(200, 0.5, 0.002))}},
		{"entropy", "rollout/ep_rew_mean", shapes{"rollout/ep_rew_mean": collapsing, "train/entropy_loss": jump(200, -0.7, -0.001)}},
		{"truncated", "reward", shapes{"reward": learning, "train/completions/clipped_ratio": noisy(jump(200, 0.1, 0.8))}},
		{"flat", "reward", shapes{"reward": learning, "frac_reward_zero_std": jump(200, 0.3, 1)}},
		{"flat", "reward", shapes{"reward": learning, "env/all/by_group/frac_mixed": jump(200, 0.6, 0.02)}},
	} {
		flips, found := watch(300, c.headline, c.metrics)
		if len(flips[c.rule]) != 1 || math.Abs(found[c.rule].Step-200) > 4 {
			t.Errorf("%s of %v began or ended at %v, and dates from %v", c.rule, slices.Collect(maps.Keys(c.metrics)), flips[c.rule], found[c.rule].Step)
		}
	}
}

func TestHealthyRunsRaiseNothing(t *testing.T) {
	for seed := range uint64(5) {
		rng := rand.New(rand.NewPCG(seed, 2))
		wander := 0.0
		for headline, metrics := range map[string]shapes{
			"episodic_return": {"episodic_return": func(step float64) float64 { return 400*learning(step) + 150*rng.NormFloat64() }},
			"success":         {"success": func(step float64) float64 { return math.Floor(rng.Float64() + 0.6*learning(step)) }},
			"rollout/ep_rew_mean": {
				"rollout/ep_rew_mean": func(step float64) float64 { // a running mean
					wander = 0.9*wander + 8*rng.NormFloat64()
					return 500*learning(step) + wander
				},
				"train/entropy_loss": func(step float64) float64 { return -math.Exp(-step / 20) }, // the task is learnt
				"train/value_loss":   func(step float64) float64 { return 1e-3 + 10*step },
			},
			"g_loss": {"g_loss": func(step float64) float64 { return 1 + step/50 }, "d_loss": falling, "val_g_loss": func(step float64) float64 { return step }},
			"loss": {
				"loss":      func(step float64) float64 { return falling(step) + jump(150, 0, 1e6)(step) - jump(151, 0, 1e6)(step) }, // one spike
				"eval_loss": func(step float64) float64 { return 0.5 + falling(step) + 0.05*rng.NormFloat64() },
				"grad_norm": func(step float64) float64 { return []float64{math.NaN(), 1}[min(int(step)%100/3, 1)] }, // mixed precision
			},
			"metrics/mAP50": {
				"metrics/mAP50": learning, "train/box_loss": falling, "val/cls_loss": falling,
				"val/box_loss": func(step float64) float64 { return 1 + math.Abs(step-20)/500 },
			},
			"reward": {
				"reward":                   learning,
				"frac_reward_zero_std":     func(float64) float64 { return float64(rng.IntN(2)) }, // one group in a step
				"prompt_length/clip_ratio": jump(0, 1, 1),
			},
		} {
			if flips, _ := watch(300, headline, metrics); len(flips) > 0 {
				t.Errorf("seed %d, %s: %v", seed, headline, flips)
			}
		}
	}
}

func BenchmarkJudgingANewPoint(b *testing.B) {
	metrics := shapes{"reward": learning, "loss": falling, "eval_loss": falling, "entropy": falling}
	for _, steps := range []int{10_000, 1_000_000} {
		b.Run(strconv.Itoa(steps), func(b *testing.B) {
			log := new(curves.Log)
			for step := range steps {
				write(log, step, metrics)
			}
			for step := steps; b.Loop(); step++ {
				write(log, step, metrics)
				for _, rule := range rulesOf(TrainingOf(log, log.Panels(), log.Panels()[0], false)) {
					rule(false)
				}
			}
		})
	}
}
