package git

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
)

// Commit is what a loop needs of one.
type Commit struct {
	Tree Hash
	// Parent is the first, or zero.
	Parent Hash
	// Time is when it was written, in seconds since 1970. A rebase leaves it as it is.
	Time float64
}

var abbreviated = regexp.MustCompile(`^[0-9a-f]{6,40}$`)

// IsHash reports whether a text is enough of a hash, in lower case, to name a commit.
func IsHash(text string) bool { return abbreviated.MatchString(text) }

// Commits returns the commits that some hashes name, as IsHash takes them. One that names none, or several, is left out.
func (r *Repository) Commits(hashes []string) map[string]Commit {
	commits := map[string]Commit{}
	for prefix, candidates := range r.startingWith(hashes) {
		count := 0
		for _, hash := range candidates {
			if commit, err := r.Commit(hash); err == nil {
				commits[prefix] = commit
				count++
			}
		}
		if count > 1 {
			delete(commits, prefix)
		}
	}
	return commits
}

// Commit reads one by its full hash.
func (r *Repository) Commit(hash Hash) (commit Commit, err error) {
	data, err := r.read(hash, plumbing.CommitObject)
	if err != nil {
		return commit, err
	}
	header, _, _ := bytes.Cut(data, []byte("\n\n"))
	for line := range strings.SplitSeq(string(header), "\n") {
		key, value, _ := strings.Cut(line, " ")
		switch {
		case key == "tree":
			commit.Tree = plumbing.NewHash(value)
		case key == "parent" && commit.Parent.IsZero():
			commit.Parent = plumbing.NewHash(value)
		case key == "author":
			_, when, _ := strings.Cut(value, "> ")
			seconds, _, _ := strings.Cut(when, " ")
			commit.Time, _ = strconv.ParseFloat(seconds, 64) // 0 is no time
		}
	}
	return commit, nil
}

// entry is a file or a folder in a tree. A link or a submodule is neither, and the zero entry is nothing.
type entry struct {
	hash             Hash
	isFile, isFolder bool
}

// entries returns those of a tree by name. The zero hash is an empty tree.
func (r *Repository) entries(tree Hash) (map[string]entry, error) {
	entries := map[string]entry{}
	if tree.IsZero() {
		return entries, nil
	}
	data, err := r.read(tree, plumbing.TreeObject)
	for err == nil && len(data) > 0 {
		label, rest, _ := bytes.Cut(data, []byte{0})
		if len(rest) < len(Hash{}) {
			return nil, fmt.Errorf("git's tree %.7s cannot be read: %w", tree.String(), errDamaged)
		}
		mode, name, _ := strings.Cut(string(label), " ")
		entries[name] = entry{Hash(rest), strings.HasPrefix(mode, "100"), mode == "40000"}
		data = rest[len(Hash{}):]
	}
	return entries, err
}

// subtree returns the hash of a folder, and otherwise zero.
func (e entry) subtree() Hash {
	if e.isFolder {
		return e.hash
	}
	return Hash{}
}

// Changed returns the paths of at most so many files that differ between two trees. It does not enter what is ignored.
func (r *Repository) Changed(before, after Hash, most int, ignores func(path string) bool) ([]string, error) {
	c := comparison{r, most, ignores, nil}
	err := c.walk(before, after, "")
	return c.paths, err
}

type comparison struct {
	*Repository
	most    int
	ignores func(path string) bool
	paths   []string
}

func (c *comparison) walk(before, after Hash, folder string) error {
	const longestPath = 4096
	if before == after || len(folder) > longestPath {
		return nil
	}
	was, err := c.entries(before)
	if err != nil {
		return err
	}
	now, err := c.entries(after)
	if err != nil {
		return err
	}
	for _, name := range differing(was, now) {
		path := folder + name
		if len(c.paths) >= c.most || c.ignores(path) {
			continue
		}
		if was[name].isFile || now[name].isFile {
			c.paths = append(c.paths, path)
		}
		if err := c.walk(was[name].subtree(), now[name].subtree(), path+"/"); err != nil {
			return err
		}
	}
	return nil
}

func differing(was, now map[string]entry) (names []string) {
	for name, e := range now {
		if was[name] != e {
			names = append(names, name)
		}
	}
	for name := range was {
		if _, kept := now[name]; !kept {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Snapshot reads the files of one tree. One goroutine owns it.
type Snapshot struct {
	repository *Repository
	root       Hash
	listed     map[Hash]map[string]entry
}

// Snapshot begins to read a tree.
func (r *Repository) Snapshot(tree Hash) *Snapshot {
	return &Snapshot{r, tree, map[Hash]map[string]entry{}}
}

// File returns a file's content, which the caller must not change, and whether there is such a file.
func (s *Snapshot) File(path string) (content []byte, exists bool, err error) {
	at := entry{hash: s.root, isFolder: true}
	for name := range strings.SplitSeq(path, "/") {
		folder := at.subtree()
		if s.listed[folder] == nil {
			if s.listed[folder], err = s.repository.entries(folder); err != nil {
				return nil, false, err
			}
		}
		at = s.listed[folder][name]
	}
	if !at.isFile {
		return nil, false, nil
	}
	content, err = s.repository.read(at.hash, plumbing.BlobObject)
	return content, true, err
}
