package diff

import "strings"

// Reason returns the model's own reason for a response as one short line, or ""
// if it gives none.
func Reason(response string) string {
	prose, _, _ := strings.Cut(response, searchMarker)
	prose, _, _ = strings.Cut(prose, fence)
	line := []rune(strings.Join(strings.Fields(prose), " "))
	return string(line[:min(len(line), 200)])
}
