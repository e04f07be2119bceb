package saved

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"evoscope/ingest/internal/tail"
	"evoscope/model/jsontree"
	"evoscope/model/lineage"
	"evoscope/model/secret"
)

const (
	maxArtifactSize  = 1 << 20
	maxArtifactFiles = 64
)

// ArtifactsOf reads an object of them.
func ArtifactsOf(object jsontree.Value) []lineage.Artifact {
	var artifacts []lineage.Artifact
	for _, v := range secret.Masked(object).Items {
		a := lineage.Artifact{Name: v.Key, Text: v.Text}
		if encoded := v.Get("__bytes__"); encoded.Kind == jsontree.String {
			data, _ := base64.StdEncoding.DecodeString(encoded.Text) // what does decode is described
			a = artifactOf(v.Key, data, int64(len(data)))
		} else if v.Kind != jsontree.String {
			a.Text = v.Indented()
		}
		artifacts = append(artifacts, a)
	}
	return artifacts
}

func artifactOf(name string, data []byte, size int64) lineage.Artifact {
	cut := size > int64(len(data))
	switch {
	case bytes.IndexByte(data, 0) >= 0 || !cut && !utf8.Valid(data):
		return lineage.Artifact{Name: name, Note: fmt.Sprintf("%d bytes of binary data", size)}
	case cut:
		note := fmt.Sprintf("the first %d of %d bytes", len(data), size)
		return lineage.Artifact{Name: name, Text: strings.ToValidUTF8(string(data), "\uFFFD") + "\n", Note: note}
	}
	return lineage.Artifact{Name: name, Text: string(data)}
}

// Artifacts implements lineage.Store. The folder's path comes from the data, so
// only regular files are read, in a real folder named after the program.
func (r *Folder) Artifacts(id, folder string) []lineage.Artifact {
	folder = filepath.Clean(strings.ReplaceAll(folder, `\`, "/"))
	if filepath.Base(folder) != id || !filepath.IsLocal(id) || id == "." {
		return []lineage.Artifact{{Name: folder, Note: "not read: the folder is not named after this program"}}
	}
	// The path is as the experiment saw it, from its own working folder or machine.
	places := []string{filepath.Join(r.path, filepath.Base(filepath.Dir(folder)), id), filepath.Join(r.path, "db", "artifacts", id), folder}
	above, _ := filepath.Abs(r.path) // without a working folder, the other places must do
	for ; above != filepath.Dir(above); above = filepath.Dir(above) {
		places = append(places, filepath.Join(filepath.Dir(above), folder))
	}
	for _, place := range places {
		if info, err := os.Lstat(place); err == nil && info.IsDir() {
			return readArtifacts(place)
		}
	}
	return []lineage.Artifact{{Name: folder, Note: "larger artifacts were saved in this folder, which is not there"}}
}

func readArtifacts(folder string) (artifacts []lineage.Artifact) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return []lineage.Artifact{{Name: folder, Note: tail.Unreadable(folder, err).Message}}
	}
	for i, entry := range entries {
		if i == maxArtifactFiles {
			return append(artifacts, lineage.Artifact{Name: folder, Note: fmt.Sprintf("%d more files, not read", len(entries)-i)})
		}
		a := lineage.Artifact{Name: entry.Name(), Note: "not read: not a regular file"}
		if entry.Type().IsRegular() {
			if a, err = readArtifact(filepath.Join(folder, entry.Name())); err != nil {
				a = lineage.Artifact{Name: entry.Name(), Note: tail.Unreadable(folder, err).Message}
			}
		}
		artifacts = append(artifacts, a)
	}
	return artifacts
}

func readArtifact(path string) (lineage.Artifact, error) {
	file, err := tail.Open(path)
	if err != nil {
		return lineage.Artifact{}, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return lineage.Artifact{}, err
	}
	data, err := io.ReadAll(io.LimitReader(file, min(info.Size(), maxArtifactSize)))
	return artifactOf(filepath.Base(path), data, info.Size()), err
}
