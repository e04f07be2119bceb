package sim

import "fmt"

const rateLimitError = "Error code: 429 - {'error': {'message': 'Simulated rate limit, try again shortly', 'code': 'rate_limit_exceeded'}}"

// callModel logs an iteration's calls, and reports whether one was answered. In the
// spell of rate limiting, retries help at first, and then for a while they do not.
func (s *search) callModel() (answered bool) {
	const retries, withRetries, spell = 3, 5, 12
	if s.rateLimitAt == 0 {
		return true
	}
	into := s.iteration - s.rateLimitAt
	if into >= 0 && into < spell {
		for range retries {
			s.logCall("429 Too Many Requests")
		}
		if into >= withRetries {
			return false
		}
	}
	s.logCall("200 OK")
	return true
}

func (s *search) logCall(status string) {
	s.log = s.now.AppendFormat(s.log, "2006-01-02 15:04:05,000")
	s.log = fmt.Appendf(s.log, " - httpx - INFO - HTTP Request: POST https://model.invalid/v1/chat/completions \"HTTP/1.1 %s\"\n", status)
}

// One script answers under both names. Its mishaps are put down to the second.
const carefulModel, hastyModel = "simulated-careful", "simulated-hasty"

func (s *search) logEnsemble() {
	if s.namesModels {
		s.info("llm.ensemble", "Initialized LLM ensemble with models: %s (weight: 0.50), %s (weight: 0.50)", carefulModel, hastyModel)
		s.info("process_parallel", "Initialized process parallel controller with 1 workers")
	}
}

func (s *search) logModel(trouble mishap) {
	if !s.namesModels {
		return
	}
	name := carefulModel
	if trouble != noMishap || s.iteration%2 == 0 {
		name = hastyModel
	}
	s.info("llm.ensemble", "Sampled model: %s", name)
}
