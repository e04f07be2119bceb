package report

import (
	"math"

	"evoscope/model/lineage"
)

// bytesPerToken is the usual rule of thumb for English and code.
const bytesPerToken = 4

// Cost is what a start has spent.
type Cost struct {
	// Dollars is NaN unless the run recorded them: no price is ever assumed.
	Dollars float64
	// Scope says what they are of, if they leave out a part of the cost.
	Scope string
	// The tokens are lineage.Unknown if they are not recorded, and there is no text to estimate them from.
	InputTokens, OutputTokens int
	// Estimated is true if they are worked out from the length of the texts. Then
	// they leave out hidden reasoning, retries and the iterations that gave no program.
	Estimated bool
}

// CostOf joins what a start recorded and what a survey of it found.
func CostOf(spent lineage.Cost, survey Survey) Cost {
	cost := Cost{Dollars: math.NaN(), Scope: spent.Scope, InputTokens: spent.InputTokens, OutputTokens: spent.OutputTokens}
	if spent.Priced {
		cost.Dollars = spent.Dollars
	}
	if spent.InputTokens+spent.OutputTokens == 0 {
		cost.InputTokens = estimateTokens(survey.PromptBytes, survey.Prompts, survey.Programs)
		cost.OutputTokens = estimateTokens(survey.ResponseBytes, survey.Responses, survey.Programs)
		cost.Estimated = survey.Prompts+survey.Responses > 0
	}
	return cost
}

// estimateTokens takes the programs whose text is lost or unread to be like the others.
func estimateTokens(bytes, texts, programs int) int {
	if texts == 0 {
		return lineage.Unknown
	}
	return int(math.Round(float64(bytes) / bytesPerToken / float64(texts) * float64(programs)))
}
