package source

// Sparse is the Source of a folder of which it reads only a few files, such as a repository. The rest is no input.
type Sparse interface {
	// Files is asked between reads.
	Files() []string
}
