package sim

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"time"

	"evoscope/ingest/sim/internal/common"
	"evoscope/ingest/sim/internal/py"
)

const (
	sweepName      = "PPO_walker_simulated"
	stepTimesteps  = 4096
	evaluateEvery  = 10
	simulatedToken = "sk-fake-not-a-real-key"
)

// learningRate shapes a run's curve. The higher rate leads early and stalls; the
// lower one overtakes it at about step 40.
type learningRate struct{ lr, ceiling, halfway, noise float64 }

var learningRates = []learningRate{
	{lr: 0.0003, ceiling: 3400, halfway: 52, noise: 0.04},
	{lr: 0.003, ceiling: 1500, halfway: 14, noise: 0.09},
}

// Sweep starts six EvoRL runs, two learning rates by three seeds, each in a
// folder below dir, and writes their headers. The curves are drawn from formulas.
// One step is one training step of all six.
func Sweep(dir string, o Options) (Experiment, error) {
	var runs []*training
	for _, rate := range learningRates {
		for seed := range 3 {
			folder := fmt.Sprintf("optimizer.lr=%v,seed=%d", rate.lr, seed)
			t := &training{learningRate: rate, rng: common.NewRand(o.Seed, uint64(10+len(runs))), path: filepath.Join(dir, folder, sweepName+".jsonl")}
			t.ceiling *= 0.92 + 0.16*t.rng.Float64()
			t.halfway *= 0.92 + 0.16*t.rng.Float64()
			t.spikeAt = 25 + 29*len(runs) + t.rng.IntN(4)
			if err := common.WriteFile(t.path, py.AppendLine(nil, runHeader(folder, rate.lr, seed))); err != nil {
				return nil, err
			}
			runs = append(runs, t)
		}
	}
	return &experiment{options: o, step: func(step int, _ time.Time) error {
		for _, t := range runs {
			for _, line := range t.writes(step) {
				if err := common.AppendFile(t.path, py.AppendLine(nil, line)); err != nil {
					return err
				}
			}
		}
		return nil
	}}, nil
}

func runHeader(folder string, lr float64, seed int) py.Object {
	config := py.Object{
		"seed", seed, "output_dir", "multirun/" + folder, "recorders", py.List{"jsonl"},
		"env", py.Object{"env_name", "walker", "env_type", "simulated", "max_episode_steps", 1000},
		"num_envs", 16, "rollout_length", stepTimesteps / 16, "discount", 0.99, "clip_epsilon", 0.2, "eval_interval", evaluateEvery,
		"optimizer", py.Object{"lr", lr, "grad_clip_norm", 5.0},
		"agent_network", py.Object{"actor_hidden_layer_sizes", py.List{128, 128}},
		"tracker", py.Object{"api_key", simulatedToken},
	}
	return py.Object{"metadata", py.Object{"project", "evoscope-demo", "name", sweepName, "group", "lr-sweep", "config", config, "tags", py.List{"PPO", "simulated"}}}
}

type training struct {
	learningRate
	rng      *rand.Rand
	path     string
	drift    float64 // noise that lasts a few steps, as a policy's luck does
	episodes int
	spikeAt  int
}

// single rounds to the float32 that a training framework would hand over.
func single(v float64) float64 { return float64(float32(v)) }

func (t *training) around(v, spread float64) float64 {
	return single(v * math.Exp(spread*t.rng.NormFloat64()))
}

func (t *training) progress(step int) float64 {
	x := math.Pow(float64(step)/t.halfway, 2)
	return x / (1 + x)
}

func (t *training) reward(step int) float64 {
	return (60 + t.ceiling*t.progress(step)) * (1 + t.drift)
}

// writes returns the lines of one training step.
func (t *training) writes(step int) []py.Object {
	var lines []py.Object
	write := func(step int, data ...any) { lines = append(lines, py.Object{"step", step, "data", py.Object(data)}) }
	t.drift = 0.85*t.drift + 0.4*t.noise*t.rng.NormFloat64()
	progress, reward := t.progress(step), t.reward(step)

	var episodeReturn any
	if t.rng.Float64() > 0.06 {
		t.episodes += 2 + t.rng.IntN(6)
		episodeReturn = t.around(reward, t.noise)
	}
	write(step, "sampled_timesteps", step*stepTimesteps, "sampled_episodes", t.episodes, "iterations", step)

	actor, critic := t.around(-0.03*(1.2-progress), 0.3), t.around(9*(1-progress)+25*t.noise, 0.12)
	if step%400 == t.spikeAt {
		critic = single(critic * 14)
	}
	entropy := t.around(8.5-6*progress, 0.01)
	write(step, "train_episode_return", episodeReturn, "loss", single(actor+0.5*critic-0.01*entropy),
		"raw_loss_dict", py.Object{"actor_entropy", entropy, "actor_loss", actor, "approx_kl", t.around(0.006+14*t.lr, 0.25), "critic_loss", critic})

	if step%evaluateEvery == 0 {
		var samples py.List
		low, high, mean := math.Inf(1), math.Inf(-1), 0.0
		for range 8 {
			v := t.around(1.05*reward, 1.5*t.noise)
			samples, low, high, mean = append(samples, v), min(low, v), max(high, v), mean+v/8
		}
		write(step, "eval/episode_returns", single(mean), "eval/episode_lengths", min(1000, t.around(120+reward/3.6, 0.04)),
			"eval/return_spread", py.Object{"min", low, "max", high, "mean", single(mean), "val", samples})
	}
	if step%25 == 0 {
		var rows py.List
		for i, terrain := range []string{"flat", "slope", "stairs"} {
			rows = append(rows, py.List{terrain, t.around(reward*(1.2-0.25*float64(i)), t.noise), t.rng.IntN(3 + 3*i)})
		}
		write(step, "terrains", py.Object{"columns", py.List{"terrain", "return", "falls"}, "data", rows})
	}
	if step > 5 && t.rng.Float64() < 0.04 {
		// An episode that was still running is credited to the step it began in.
		late := step - 2 - t.rng.IntN(3)
		write(late, "train_episode_return", t.around(t.reward(late), t.noise))
	}
	return lines
}
