// Package metricname says what a metric's name suggests: what it measures, how much it matters, and which
// way it should go. It is the last resort, after what the user chose and what the producer recorded.
package metricname

import (
	"regexp"
	"slices"
	"strings"
)

// What a metric's name says about it is told by whole words, since "val" occurs in "value".
var (
	heldOutWords = wordSet("eval evaluation evaluate val valid validation test dev heldout holdout")
	rewardWords  = wordSet("reward rewards rew return returns ret eprewmean score scores objective objectives fitness success successes")
	qualityWords = wordSet("acc accuracy accuracies f auc auroc ap map iou miou dice bleu rouge psnr ssim precision recall em match pass win winrate top")
	errorWords   = wordSet("error errors err wer cer eer fid nme regret rmse mae mape ece lpips brier")
	lossWords    = wordSet("loss nll ppl perplexity mse bpb bpc crossentropy xent")
	extremeWords = wordSet("min max best worst minimum maximum aux")
	spreadWords  = wordSet("std stddev stdev stderr var variance sem coef coeff weight scale penalty len length lengths")
	// plainWords do not make a name more particular: "episode_reward_mean" is the reward itself.
	plainWords = wordSet("mean avg average total train training episode episodes episodic ep epoch rollout charts ray tune env " +
		"runners environment cumulative core metrics rate combined")
	// qualifiers may follow what a name is about, as in "loss/total" and "acc/mean@1".
	qualifiers = wordSet("mean avg min max std total train val eval test valid validation")

	timingGroups = wordSet("time timing timings timers timer perf counters profiling throughput")
	timeWords    = wordSet("time runtime elapsed duration latency timestamp walltime fps sps ms sec secs second seconds throughput t")
	counterWords = wordSet("step steps timestep timesteps iter iters iteration iterations epoch epochs episode episodes batch batches " +
		"updates tokens frames samples sampled count percentage pid flos generation idx")
	lifetimeWords = wordSet("survival alive speedup")
	countingWords = wordSet("num n")

	wordPattern = regexp.MustCompile(`\p{Lu}*\p{Ll}+|\p{L}+`)
)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

type words []string

func wordsOf(text string) words {
	found := wordPattern.FindAllString(text, -1)
	for i, word := range found {
		found[i] = strings.ToLower(word)
	}
	return found
}

func (w words) has(set map[string]bool) bool {
	return slices.ContainsFunc(w, func(word string) bool { return set[word] })
}

func (w words) allIn(set map[string]bool) bool {
	return !slices.ContainsFunc(w, func(word string) bool { return !set[word] })
}

// metricName is a name taken apart. In "critic/score/mean", the subject is "score" and the groups are "critic".
type metricName struct {
	all, groups, subject words
}

func parseName(name string) metricName {
	if name == "r" { // an episode's return, in Stable-Baselines3's monitor
		name = "return"
	}
	var parsed metricName
	for part := range strings.SplitSeq(name, "/") {
		partWords := wordsOf(part)
		if parsed.subject == nil || !partWords.allIn(qualifiers) {
			parsed.groups = slices.Clip(parsed.all)
			parsed.subject = partWords
		}
		parsed.all = append(parsed.all, partWords...)
	}
	return parsed
}

// measure is what a metric is about.
type measure uint8

const (
	unknown measure = iota
	reward
	quality
	errorRate
	loss
)

func measureOf(w words) measure {
	switch {
	case w.has(lossWords):
		return loss
	case w.has(errorWords):
		return errorRate
	case w.has(rewardWords):
		return reward
	case w.has(qualityWords):
		return quality
	}
	return unknown
}

func (n metricName) measure() measure {
	if own := measureOf(n.subject); own != unknown {
		return own
	}
	return measureOf(n.groups)
}

// isBookkeeping recognises timings and counters.
func (n metricName) isBookkeeping() bool {
	if len(n.subject) == 0 || n.subject.has(lifetimeWords) {
		return false
	}
	if n.groups.has(timingGroups) || countingWords[n.subject[0]] || timeWords[n.subject[len(n.subject)-1]] {
		return true
	}
	if measureOf(n.subject) != unknown || n.subject.has(spreadWords) {
		return false
	}
	return n.subject.has(timeWords) || n.subject.has(counterWords)
}

// Tier is how much a panel matters; lower is more.
type Tier int

// The tiers.
const (
	BestSoFarTier Tier = iota
	heldOutResultTier
	rewardTier
	heldOutLossTier
	qualityTier
	lossTier
	errorTier
	OtherTier
	SnapshotTier
	ConstantTier
	BookkeepingTier
)

func (n metricName) tier() Tier {
	what, heldOut := n.measure(), n.all.has(heldOutWords)
	switch {
	case n.isBookkeeping():
		return BookkeepingTier
	case what == unknown || n.all.has(spreadWords):
		return OtherTier
	case heldOut && what == loss:
		return heldOutLossTier
	case heldOut:
		return heldOutResultTier
	case what == reward:
		return rewardTier
	case what == quality:
		return qualityTier
	case what == loss:
		return lossTier
	}
	return errorTier
}

// particularity orders the names of one tier: the whole before a part, a mean before an
// extreme, and validation before the test that ends a run.
func (n metricName) particularity() (count int) {
	const extreme, borrowed = 20, 10
	for _, word := range n.all {
		switch {
		case extremeWords[word]:
			count += extreme
		case word == "test":
			count++
		case !plainWords[word] && !heldOutWords[word] && measureOf(words{word}) == unknown:
			count += 2
		}
	}
	if measureOf(n.subject) == unknown {
		count += borrowed
	}
	return count
}

// Importance returns a name's tier and, for a result, its place within the tier. Lower is more.
func Importance(name string) (tier Tier, particularity int) {
	parsed := parseName(name)
	tier = parsed.tier()
	if tier < OtherTier {
		particularity = parsed.particularity()
	}
	return tier, particularity
}

// IsLoss guesses from a metric's name whether it is a loss.
func IsLoss(name string) bool {
	parsed := parseName(name)
	return parsed.measure() == loss && !parsed.isBookkeeping()
}

// IsBookkeeping guesses from a metric's name whether it is a timing or a counter.
func IsBookkeeping(name string) bool { return parseName(name).isBookkeeping() }

// IsResult guesses from a metric's name whether it says how well a run does.
func IsResult(name string) bool { return parseName(name).tier() < OtherTier }
