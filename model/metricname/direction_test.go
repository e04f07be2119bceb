package metricname

import (
	"strings"
	"testing"
)

func TestDirections(t *testing.T) {
	for want, names := range map[Direction]string{
		Lower: `eval_wer cer fid NME bpb kl error_rate test/nll Loss/train val/rmse train/Loss loss/total val_ppl eval_time violations penalty
			wer false_negatives loss_per_token time_per_step reward_model_loss no_object_loss err_top5 loss/policy`,
		Higher: "loss/reward score/mean time_score error_reduction neg_mean_squared_error error_free survival_duration accuracy r rewards/format",
		Untold: "supply survival_time timesteps samples_per_second sum_radii",
	} {
		for name := range strings.FieldsSeq(names) {
			if got := DirectionOf(name); got != want {
				t.Errorf("%s goes %d, want %d", name, got, want)
			}
		}
	}
}
