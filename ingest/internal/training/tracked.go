package training

import (
	"cmp"
	"strings"

	"evoscope/model/jsontree"
	"evoscope/model/secret"
)

// Tracked is what an experiment tracker knows of a run, other than its numbers. Any field may be empty.
type Tracked struct {
	ID, Name                   string
	Project, Experiment, Group string
	JobType, Sweep             string
	// Parent is the name of the run that this one is nested in.
	Parent string
	Notes  string
	Tags   []string

	Program        string
	Args           []string
	Remote, Commit string
	GPU            string
	Config         jsontree.Value
}

// Header returns it as a log's header, with secrets masked.
func (t Tracked) Header() jsontree.Value {
	header := jsontree.Value{Kind: jsontree.Object}
	add := func(key, text string) {
		if text != "" {
			header.Items = append(header.Items, textValue(text).Named(key))
		}
	}
	addList := func(key string, texts []string) {
		list := jsontree.Value{Kind: jsontree.Array, Key: key}
		for _, text := range texts {
			list.Items = append(list.Items, textValue(text))
		}
		if len(texts) > 0 {
			header.Items = append(header.Items, list)
		}
	}
	add("name", cmp.Or(t.Name, t.ID))
	add("id", t.ID)
	add("project", t.Project)
	add("experiment", t.Experiment)
	add("group", t.Group)
	add("job_type", t.JobType)
	add("sweep", t.Sweep)
	add("parent", t.Parent)
	add("notes", t.Notes)
	addList("tags", t.Tags)
	add("program", t.Program[strings.LastIndexAny(t.Program, `/\`)+1:]) // its folders would name the user
	addList("args", t.Args)
	add("git_remote", t.Remote)
	add("git_commit", t.Commit)
	add("gpu", t.GPU)
	if len(t.Config.Items) > 0 {
		header.Items = append(header.Items, t.Config.Named("config"))
	}
	return secret.Masked(header)
}

func textValue(text string) jsontree.Value {
	return jsontree.Value{Kind: jsontree.String, Text: strings.ToValidUTF8(text, "\uFFFD")}
}
