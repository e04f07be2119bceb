package compare

import (
	"regexp"
	"strings"
)

var (
	// outputSetting says where a run writes. Where it reads, as in "model_path", is a real setting.
	outputSetting = regexp.MustCompile(`^(?:(?:\w+_)?(?:logs?|logging|out|outputs?|save|run|work|working|checkpoints?|ckpt|results?|tb|tensorboard|wandb|` +
		`exp|experiment|cache|local|root|storage|trial)_?)?(?:dir|directory|path|folder|file)$|^(?:output|out|tensorboard_log)$`)
	// launchSetting tells one launch from another.
	launchSetting = regexp.MustCompile(`^(?:\w+_)?(?:run|job|trial|wandb|experiment)_(?:id|tag)$|^(?:run|job|trial|wandb|wandb_run)_name$|` +
		`^(?:host|hostname|pid|uuid|timestamp|date|created|created_at|started_at|start_time)$`)
	dateAndTime = regexp.MustCompile(`20\d\d-?[01]\d-?[0-3]\d[T_ /-]?[0-2]\d[:_-]?[0-5]\d`)
	epochTime   = regexp.MustCompile(`^1\d{9}(?:\.\d+)?$`)
	seedInName  = regexp.MustCompile(`(?i)[_,. -]*seed[_= -]?\d+`)
)

func lastPart(key string) string { return key[strings.LastIndexByte(key, '.')+1:] }

func isSeed(key string) bool {
	name := strings.ToLower(lastPart(key))
	return name == "seed" || name == "random_state" || name == "seed_everything" || strings.HasSuffix(name, "_seed")
}

// incidentals recognises the paths, times and ids among settings, which set no runs apart. It remembers its answers by key.
type incidentals map[string]bool

func (known incidentals) has(key, value string) bool {
	byKey, ok := known[key]
	if !ok {
		name := strings.ToLower(lastPart(key))
		byKey = outputSetting.MatchString(name) || launchSetting.MatchString(name)
		known[key] = byKey
	}
	if byKey || !strings.Contains(key, "time") && !strings.Contains(key, "date") {
		return byKey
	}
	return dateAndTime.MatchString(value) || strings.HasSuffix(key, "time") && epochTime.MatchString(value)
}

// withoutSeed takes a seed out of a name such as "ppo_seed_3".
func withoutSeed(name string) string {
	if !strings.Contains(name, "eed") && !strings.Contains(name, "EED") {
		return name
	}
	return strings.TrimLeft(seedInName.ReplaceAllString(name, ""), "_-")
}
