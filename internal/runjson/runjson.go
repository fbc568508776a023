// Package runjson reads a JSON list of runs in place. Through encoding/json, a lane's runs cost the
// WASI module several times as much as the forecast that is made from them.
//
// It knows only the way in which programs write a run. Any other list, and so every error, is left to
// [hostabi.Runs.DecodeAtMost], which defines the format.
package runjson

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/eta/eta/hostabi"
)

// ReadList reads the list of runs that data starts with, and gives the number of bytes that it took.
// It stops with [hostabi.ErrTooManyRuns] once the list passes limit. Null gives a nil list.
func ReadList(data []byte, limit int) (runs hostabi.Runs, size int, err error) {
	r := reader{scanner: scanner{data: data}}
	runs = r.list(limit)
	switch {
	case r.gaveUp:
		return decodeList(data, limit)
	case r.tooMany:
		return nil, r.at, hostabi.ErrTooManyRuns
	}
	return runs, r.at, nil
}

func decodeList(data []byte, limit int) (runs hostabi.Runs, size int, err error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	err = runs.DecodeAtMost(decoder, limit)
	return runs, int(decoder.InputOffset()), err
}

type reader struct {
	scanner
	tooMany bool
	// knownTags holds tags by their JSON, as most runs repeat those of another.
	knownTags map[string]hostabi.Tags
}

func (r *reader) list(limit int) hostabi.Runs {
	runs := hostabi.Runs{}
	r.expect('[')
	if r.take(']') {
		return runs
	}
	previous := &hostabi.Run{}
	for more := true; more && !r.gaveUp; more = r.take(',') {
		if len(runs) >= limit {
			r.tooMany = true
			return nil
		}
		if len(runs) == cap(runs) {
			runs = slices.Grow(runs, r.roomToAdd(len(runs)))
		}
		runs = runs[:len(runs)+1]
		run := &runs[len(runs)-1]
		r.run(run, previous)
		previous = run
	}
	r.expect(']')
	return runs
}

// roomToAdd guesses how many runs are left from the size of those read. The text may hold more than the
// list, so a long list no more than doubles.
func (r *reader) roomToAdd(read int) int {
	const sample, shortList = 16, 4096
	if read == 0 {
		return sample
	}
	left := (len(r.data) - r.at) / (r.at / read)
	return min(left+sample, max(read, shortList))
}

// run fills in a zero run. Text that the previous run has too is shared with it.
func (r *reader) run(run, previous *hostabi.Run) {
	var hasStart, hasDuration bool
	run.Success = true
	r.expect('{')
	for more := true; more && !r.gaveUp; more = r.take(',') {
		switch string(r.key()) {
		case "lane":
			run.Lane = r.text(previous.Lane)
		case "started_at":
			run.StartedAt = r.instant()
			hasStart = true
		case "duration_seconds":
			run.DurationSeconds = r.number()
			hasDuration = true
		case "success":
			run.Success = r.boolean()
		case "guess_seconds":
			run.GuessSeconds = r.number()
		case "id":
			run.ID = r.text("")
		case "source":
			run.Source = r.text(previous.Source)
		case "item":
			run.Item = r.text(previous.Item)
		case "batch":
			run.Batch = r.text(previous.Batch)
		case "tags":
			run.Tags = r.tags()
		default:
			r.gaveUp = true
		}
	}
	r.expect('}')
	r.require(hasStart && hasDuration)
}

func (r *reader) instant() hostabi.Instant {
	if r.peek() == '"' {
		return r.instantInText()
	}
	// A later time may be in milliseconds by mistake.
	const year5000 = 95e9
	seconds := r.number()
	r.require(seconds < year5000)
	return hostabi.Instant(seconds)
}

func (r *reader) instantInText() (instant hostabi.Instant) {
	quoted, plain := r.quoted()
	r.require(plain && string(quoted) != `"null"` && instant.UnmarshalJSON(quoted) == nil)
	return instant
}

func (r *reader) tags() hostabi.Tags {
	object := r.flatObject()
	tags, known := r.knownTags[string(object)]
	if known || r.gaveUp {
		return tags
	}
	r.require(tags.UnmarshalJSON(object) == nil)
	if r.knownTags == nil {
		r.knownTags = map[string]hostabi.Tags{}
	}
	const mostKnownTags = 1024
	if len(r.knownTags) < mostKnownTags {
		r.knownTags[string(object)] = tags
	}
	return tags
}
