package failure

import (
	"cmp"
	"regexp"
)

var (
	httpStatus = regexp.MustCompile(`(?:Error code:|[Ss]tatus(?:[ _]code)?[:=]?|HTTP(?:/[\d.]+)?|generation failed:) ?([45]\d\d)\b`)
	apiMessage = regexp.MustCompile(`['"]message['"]: (?:'([^'\n]*)'|"([^"\n]*)")`)

	// unpaid has the providers' words for an account that has run dry.
	unpaid = regexp.MustCompile(`(?i)insufficient[_ ](?:quota|balance|credits|funds)|exceeded your current quota|credit balance is too low|` +
		`billing[_ ]hard[_ ]limit|budget has been exceeded`)
	// shortWindow marks a quota that fills again by itself, as Gemini's do.
	shortWindow = regexp.MustCompile(`(?i)per[ _-]?(?:min|sec)`)
)

// statusWords name the HTTP statuses that say all there is to say.
var statusWords = map[string]string{
	"401": "not authorised",
	"402": "out of credit",
	"403": "forbidden",
	"408": "the model timed out",
	"429": "rate limited",
	"500": "server error",
	"502": "bad gateway",
	"503": "service unavailable",
	"504": "gateway timeout",
	"529": "overloaded",
}

// IsOutOfQuota reports whether a provider's refusal is one that waiting a while does not end.
func IsOutOfQuota(message string) bool {
	return unpaid.MatchString(message) && !shortWindow.MatchString(message)
}

// briefRefusal says why a provider turned a request away, or is "" if the line is about something else.
func briefRefusal(line, message string) string {
	match := httpStatus.FindStringSubmatch(line)
	if match == nil {
		if IsOutOfQuota(line) && IsOutOfQuota(message) {
			return "out of quota"
		}
		return ""
	}
	status := " (" + match[1] + ")"
	if match[1] != "402" && IsOutOfQuota(message) {
		return "out of quota" + status
	}
	if words := statusWords[match[1]]; words != "" {
		return words + status
	}
	if said := apiMessage.FindStringSubmatch(message); said != nil {
		return "request refused" + status + ": " + cmp.Or(said[1], said[2])
	}
	return "request refused" + status
}
