package github

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"strings"
)

// address says which run is meant. Any part may be empty.
type address struct{ host, repository, run string }

const (
	hostPattern       = `([A-Za-z0-9][\w.-]*)(?::\d+)?`
	repositoryPattern = `([\w.-]+/[\w.-]+?)`
)

const (
	runID  = `^\d+$`
	runURL = `^(?:https?://)?` + hostPattern + `/` + repositoryPattern + `/actions/runs/(\d+)(?:[/?#].*)?$`
	// repositoryName matches [HOST/]OWNER/REPO and the URLs that git clones from.
	repositoryName = `^(?:(?:\w+://)?(?:[^@/]+@)?` + hostPattern + `[/:])?` + repositoryPattern + `(?:\.git)?/?$`
)

// parseAddress reads RUN and --repo. A URL names its own repository.
func parseAddress(run, repository string) (address, error) {
	run = strings.TrimSpace(run)
	if run != "" && !regexp.MustCompile(runID).MatchString(run) {
		fromURL, ok := parseRunURL(run)
		if !ok {
			return address{}, fmt.Errorf("%.200q is not a run's id or URL; gh run list shows the ids", run)
		}
		return fromURL, nil
	}
	repository = strings.TrimSpace(cmp.Or(repository, os.Getenv("GH_REPO")))
	if repository == "" {
		return address{run: run}, nil
	}
	parts := regexp.MustCompile(repositoryName).FindStringSubmatch(repository)
	if parts == nil {
		return address{}, fmt.Errorf("%.200q is not a repository; write --repo or GH_REPO as [HOST/]OWNER/REPO", repository)
	}
	return address{host: hostName(parts[1]), repository: parts[2], run: run}, nil
}

func parseRunURL(text string) (address, bool) {
	parts := regexp.MustCompile(runURL).FindStringSubmatch(text)
	if parts == nil {
		return address{}, false
	}
	return address{host: hostName(parts[1]), repository: parts[2], run: parts[3]}, true
}

func hostName(typed string) string { return strings.TrimPrefix(strings.ToLower(typed), "www.") }
