package core_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/internal/schema"
)

// listSite is a place in a request at which a list or some tags can stand.
type listSite struct {
	field schema.Field
	path  string
	// before and after are the request's text around the value.
	before, after string
}

// listSites walks the types of every request, so it finds a new list by itself.
func listSites(t *testing.T) (sites []listSite) {
	var walk func(site listSite, inside []reflect.Type)
	walk = func(site listSite, inside []reflect.Type) {
		switch field := site.field; field.Kind {
		case schema.Map:
			t.Errorf("%s is a map, which nothing counts", site.path)
		case schema.Tags:
			sites = append(sites, site)
		case schema.List:
			sites = append(sites, site)
			walk(listSite{field.Element(), site.path, site.before + "[", "]" + site.after}, inside)
		case schema.Object:
			if slices.Contains(inside, field.Type) {
				return
			}
			members := field.Content().Fields()
			if len(members) == 0 {
				t.Errorf("%s does not show what it holds, so nothing counts it", site.path)
			}
			for _, member := range members {
				opened := fmt.Sprintf("%s{%q:", site.before, member.Name)
				walk(listSite{member, site.path + "." + member.Name, opened, "}" + site.after}, append(inside, field.Type))
			}
		}
	}
	for _, op := range core.Ops() {
		walk(listSite{schema.Of(op.Args), op.Name, fmt.Sprintf(`{"op":%q,"args":`, op.Name), "}"}, nil)
	}
	for _, name := range []string{"world", "overrides", "settings"} {
		fields := schema.Of(reflect.TypeFor[core.Context]()).Fields()
		field := fields[slices.IndexFunc(fields, func(field schema.Field) bool { return field.Name == name })]
		walk(listSite{field, name, fmt.Sprintf(`{"op":"history",%q:`, name), "}"}, nil)
	}
	return sites
}

// pastLimit gives the shortest request with one value too many, and the limit.
func (s listSite) pastLimit() (string, int) {
	if s.field.Kind == schema.Tags {
		tags := make([]string, hostabi.MaxTags+1)
		for i := range tags {
			tags[i] = fmt.Sprintf(`"t%d":1`, i)
		}
		return s.before + "{" + strings.Join(tags, ",") + "}" + s.after, hostabi.MaxTags
	}
	value := "0"
	switch {
	case s.field.Type == reflect.TypeFor[hostabi.Runs]():
		value = `{"started_at":1,"duration_seconds":1}`
	case s.field.Element().Kind == schema.Object:
		value = "{}"
	}
	return s.before + "[" + strings.Repeat(value+",", s.field.Limit()) + value + "]" + s.after, s.field.Limit()
}

func refusalOf(t *testing.T, request string) core.Error {
	t.Helper()
	var failure core.Error
	if err := json.Unmarshal(core.Call(nil, []byte(request)), &failure); err != nil {
		t.Fatal(err)
	}
	return failure
}

func TestEveryListInARequestHasALimit(t *testing.T) {
	sites := listSites(t)
	if len(sites) < 50 {
		t.Fatalf("found only %d lists", len(sites))
	}
	// A large request is counted in a pass of its own.
	for _, padding := range []string{"", strings.Repeat(" ", 4<<20)} {
		for _, site := range sites {
			request, limit := site.pastLimit()
			failure := refusalOf(t, request+padding)
			wrongCode := site.field.Kind == schema.List && failure.Code != "limit_exceeded"
			if wrongCode || !strings.Contains(failure.Message, fmt.Sprint("the limit is ", limit)) {
				t.Errorf("%s with %d values: got %s, %.200q", site.path, limit+1, failure.Code, failure.Message)
			}
		}
	}
}

func TestNoSpellingGetsAListPastItsLimit(t *testing.T) {
	tasks := func(count int) string { return "[" + strings.Repeat("{},", count-1) + "{}]" }
	board := func(members string) string {
		return `{"op":"board","world":{"now":1800000000,"kanban":{` + members + `}}}`
	}
	items := func(text string) string { return `{"op":"estimate","args":{"items":` + text + `}}` }
	const tooMany = "has too many values; the limit is 100000"
	for name, c := range map[string]struct{ request, want string }{
		"capitals":          {board(`"TASKS":` + tasks(100_001)), "world.kanban.tasks " + tooMany},
		"an escape":         {board(`"t\u0061sks":` + tasks(100_001)), "world.kanban.tasks " + tooMany},
		"over two boards":   {board(`"tasks":` + tasks(60_000) + `,"others":[{"tasks":` + tasks(60_000) + `}]`), tooMany},
		"the op last":       {`{"args":{"tasks":` + tasks(2_000_000) + `},"op":"kanban_sample"}`, "tasks " + tooMany},
		"boards in boards":  {board(strings.Repeat(`"others":[{`, 200) + strings.Repeat(`}]`, 200)), "nested more than 32 deep"},
		"as text":           {items(`"` + tasks(200_001) + `"`), "the limit is 200000"},
		"as very long text": {items(`"` + tasks(6_000_000) + `"`), "the limit is 4 MiB"},
	} {
		failure := refusalOf(t, c.request)
		if failure.Code != "limit_exceeded" || !strings.Contains(failure.Message, c.want) {
			t.Errorf("%s: got %s, %.200q", name, failure.Code, failure.Message)
		}
	}
}
