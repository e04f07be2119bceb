package training

import (
	"slices"

	"evoscope/model"
)

// trainers are known by a metric that only they log, the most particular first. The settings are those in their source.
var trainers = []struct {
	marks    []string
	remedies model.Remedies
}{
	{ // verl
		[]string{"actor/pg_loss", "critic/score/mean"},
		model.Remedies{
			Diverged:        "resume from an earlier checkpoint with a lower actor_rollout_ref.actor.optim.lr",
			Regressed:       "go on with a lower actor_rollout_ref.actor.optim.lr, or with actor_rollout_ref.actor.use_kl_loss=True",
			EntropyCollapse: "raise actor_rollout_ref.actor.clip_ratio_high or entropy_coeff",
			Truncated:       "raise data.max_response_length",
			NoSignal:        "use prompts that are solved only sometimes, or raise actor_rollout_ref.rollout.n",
		},
	},
	{ // TRL's GRPO and RLOO
		[]string{"frac_reward_zero_std", "completions/mean_length", "completion_length"},
		model.Remedies{
			Diverged:        "resume from an earlier checkpoint with a lower learning_rate, and bf16 in place of fp16",
			Regressed:       "go on with a lower learning_rate, or a beta above 0",
			EntropyCollapse: "raise epsilon_high, or lower learning_rate",
			Truncated:       "raise max_completion_length",
			NoSignal:        "use prompts that are solved only sometimes, or raise num_generations",
		},
	},
	{ // tinker
		[]string{"optim/entropy", "env/all/reward/total", "train_mean_nll"},
		model.Remedies{
			Diverged:        "go on from an earlier checkpoint with a lower learning_rate",
			Overfitting:     "next time lower num_epochs",
			Regressed:       "go on with a lower learning_rate, or a kl_penalty_coef above 0",
			EntropyCollapse: "lower learning_rate, or set a kl_penalty_coef above 0",
			NoSignal:        "use prompts that are solved only sometimes, or raise group_size",
		},
	},
	{ // Stable-Baselines3
		[]string{"rollout/ep_rew_mean", "time/total_timesteps", "train/n_updates"},
		model.Remedies{
			Diverged:        "lower learning_rate, and scale the rewards with VecNormalize",
			Regressed:       "EvalCallback's best_model_save_path keeps the best; lower learning_rate",
			EntropyCollapse: "raise ent_coef",
		},
	},
	{ // Hugging Face's Trainer
		[]string{"eval_runtime", "eval/runtime", "train_runtime"},
		huggingFace,
	},
	{ // Keras
		[]string{"epoch_loss", "epoch_accuracy"},
		model.Remedies{
			Diverged:    "lower the optimiser's learning_rate, or set its clipnorm",
			Overfitting: "next time use EarlyStopping(restore_best_weights=True)",
		},
	},
}

var huggingFace = model.Remedies{
	Diverged:    "resume from an earlier checkpoint with a lower learning_rate, and bf16 in place of fp16",
	Overfitting: "next time set load_best_model_at_end, or lower num_train_epochs",
	Regressed:   "next time set load_best_model_at_end, or lower learning_rate",
}

// remedies are those of the trainer that wrote a log, and none if its metrics do not tell which did.
func remedies(run *model.Run) model.Remedies {
	if run.Log == nil {
		return model.Remedies{}
	}
	isLogged := func(name string) bool { return run.Log.Metric(name) != nil || run.Log.Metric("train/"+name) != nil }
	for _, trainer := range trainers {
		if slices.ContainsFunc(trainer.marks, isLogged) {
			return trainer.remedies
		}
	}
	if isLogged("grad_norm") && isLogged("learning_rate") && isLogged("epoch") { // before its first evaluation
		return huggingFace
	}
	return model.Remedies{}
}
