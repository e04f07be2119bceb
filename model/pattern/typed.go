package pattern

import "strings"

// ParseTyped reads a search as it is typed on the screen, where "code:" or the like in front replaces the usual parts.
func ParseTyped(typed string, usual Parts) (*Pattern, Parts, error) {
	if list, rest, ok := strings.Cut(typed, ":"); ok && rest != "" {
		if parts, err := ParseParts(list); err == nil {
			query, err := Compile(rest, false)
			return query, parts, err
		}
	}
	query, err := Compile(typed, false)
	return query, usual, err
}
