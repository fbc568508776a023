package formats

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/eta/eta/core/internal/runfile/outcome"
	"github.com/eta/eta/core/internal/runfile/parse"
	"github.com/eta/eta/core/internal/runfile/record"
)

// jenkins reads the builds of a job's api/json.
func jenkins(l *record.Layout) *record.Tool {
	marked := l.Has("building") || l.Has("number") || l.Has("fulldisplayname")
	isBuild := marked && l.Has("timestamp", "result") && (l.Has("duration") || !hasLength(l))
	isUntimedBuild := l.Has("class", "number") || l.Has("class", "timestamp") || l.Has("number", "url") && len(l.Names) == 2
	if !isBuild && !isUntimedBuild {
		return nil
	}
	return &record.Tool{
		Name: "Jenkins builds",
		Columns: record.ColumnKeys{
			record.Start:    "timestamp",
			record.Duration: "duration",
			record.Outcome:  "result",
		},
		Unit:   0.001,
		Refine: refineJenkins,
		Tags:   jenkinsTags,
		Advice: "ask Jenkins for api/json?tree=builds[number,url,timestamp,duration,result,building]",
	}
}

func refineJenkins(r record.Record, e *record.Entry) {
	if strings.EqualFold(r.Named("building"), "true") {
		e.Outcome = outcome.Running
	}
	// The start keeps two jobs' builds apart when they share a lane.
	if number := cmp.Or(r.Named("number"), r.Named("id")); number != "" {
		e.ID = "jenkins-" + parse.WholeNumber(number) + "-" + parse.WholeNumber(e.Start)
	}
	if r.Column[record.Lane] >= 0 {
		return
	}
	var path []string
	for _, part := range strings.Split(r.Named("url"), "/job/")[1:] {
		name, _, _ := strings.Cut(part, "/")
		if plain, err := url.PathUnescape(name); err == nil {
			name = plain
		}
		path = append(path, name)
	}
	title, _, _ := strings.Cut(r.Named("fulldisplayname"), " #")
	e.Lane = cmp.Or(strings.Join(path, "/"), strings.ReplaceAll(title, " » ", "/"), r.Parent.Named("name"))
}

func jenkinsTags(r record.Record) []record.Tag {
	return []record.Tag{{Key: "node", Value: parse.Trim(r.Named("builton"))}}
}
