package plots

// Colour gives each line the colour that its label had before, unless another line has that now, and notes the new ones.
func Colour(lines []Line, before map[string]int) {
	taken := map[int]bool{}
	var wanting []int
	for i, line := range lines {
		if colour, had := before[line.Label]; had && !taken[colour] {
			lines[i].Colour = colour
			taken[colour] = true
		} else {
			wanting = append(wanting, i)
		}
	}
	next := 0
	for _, i := range wanting {
		for taken[next] {
			next++
		}
		lines[i].Colour = next
		before[lines[i].Label] = next
		taken[next] = true
	}
}
