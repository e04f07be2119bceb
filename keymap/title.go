package keymap

// Title returns what the help and the manual call a scope.
func (s Scope) Title() string {
	if s == Programs {
		return "Programs" // of any framework; the constant's own text is a released name
	}
	return string(s)
}
