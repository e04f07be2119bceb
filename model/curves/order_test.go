package curves

import (
	"strings"
	"testing"

	"evoscope/model/series"
)

// panelOf gives a panel three values, which are equal if its name ends in "=".
func panelOf(name string) *Panel {
	name, constant := strings.CutSuffix(name, "=")
	p := &Panel{Name: name, Series: new(series.Series)}
	for step := range 3 {
		value := float64(step)
		if constant {
			value = 1
		}
		p.Series.Set(float64(step), value)
	}
	return p
}

func TestTheHeadlineIsTheLastNameGiven(t *testing.T) {
	for _, names := range []string{
		"timing_s/reward critic/score/max actor/pg_loss critic/score/mean",
		"critic/score/mean val-aux/set/reward/mean@1 val-core/set/acc/mean@1",
		"num_loss_tokens learning_rate train_mean_nll",
		"frac_reward_zero_std reward_std rewards/format/mean eval_loss reward",
		"episode_reward_max episode_reward_min episode_len_mean episode_reward_mean",
		"train/value_loss time/fps rollout/ep_len_mean rollout/ep_rew_mean",
		"eval_runtime eval_loss loss eval_wer",
		"train_acc train_loss val_loss",
		"eval/accuracy= epoch loss",
		"StdEpRet MaxEpRet LossPi AverageEpRet",
		"val/box_loss metrics/precision(B) metrics/mAP50(B) metrics/mAP50-95(B)",
		"metrics/mAP_0.5 metrics/recall metrics/mAP_0.5:0.95",
		"loss coco/bbox_mAP_50 coco/bbox_mAP_s coco/bbox_mAP",
		"val_acc5 val_precision val_acc",
		"loss kl rewards/format/mean reward=",
		"system/gpu.0.score config_hash policy_version gpu_mem zeta",
	} {
		var panels []*Panel
		for name := range strings.FieldsSeq(names) {
			panels = append(panels, panelOf(name))
		}
		want := panels[len(panels)-1]
		SortPanels(panels)
		if panels[0] != want {
			t.Errorf("%s leads among %s", panels[0].Name, names)
		}
	}
}

func TestSparseGapsAreNoDivergence(t *testing.T) {
	for values, want := range map[string]float64{"xx--": 2, "x--x--": 0, "x-x---": 3, "xxx": 0, "---": 0} {
		l := new(Log)
		for step, c := range values {
			if c == 'x' {
				add(l, float64(step), number("loss", 1))
			} else {
				add(l, float64(step), value{Key: "loss"})
			}
		}
		if got, _ := l.Diverged(nil); got.Step != want {
			t.Errorf("%s diverged at %v, want %v", values, got.Step, want)
		}
	}
}

func TestAReturnOfNullIsNoDivergenceWhileTheLossIsFinite(t *testing.T) {
	l := new(Log)
	add(l, 1, number("return", 1), number("loss", 1))
	add(l, 2, value{Key: "return"}, number("loss", 1))
	if got, diverged := l.Diverged(l.Panels()[0]); diverged {
		t.Errorf("%v diverged", got)
	}
	add(l, 3, value{Key: "return"}, value{Key: "loss"})
	if _, diverged := l.Diverged(l.Panels()[0]); !diverged {
		t.Error("nothing diverged")
	}
}
