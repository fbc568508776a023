package evidence

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/eta/eta/core/internal/request"
)

// Zone is the time zone that an answer is written in.
type Zone struct {
	*time.Location
	// Source is argument, plugin setting, hermes, system or utc fallback.
	Source string
	// Unloadable lists the names that came first and could not be loaded.
	Unloadable []string
}

// UTCFallback is the Source when no zone was named or none could be loaded.
const UTCFallback = "utc fallback"

// Zone takes the first that loads of the argument, the setting, the host's zone and UTC. It never
// fails: a mistyped zone should not cost the answer.
func (s Source) Zone(argument string) Zone {
	var zone Zone
	loaded := zone.try(argument, "argument") || zone.try(s.Settings.Timezone, "plugin setting")
	if loaded {
		return zone
	}
	first, err := s.host.Timezone()
	for host := &first; err == nil && host != nil; host = host.Fallback {
		source := cmp.Or(host.Source, "system")
		if zone.try(host.Name, source) {
			return zone
		}
		if offset := host.OffsetSeconds; offset != nil {
			name := s.Now.In(time.FixedZone("", *offset)).Format("UTC-07:00")
			zone.Location = time.FixedZone(name, *offset)
			zone.Source = source
			return zone
		}
	}
	zone.Location = time.UTC
	zone.Source = UTCFallback
	return zone
}

// ExactZone is Zone for reading times, where falling back would silently shift them.
func (s Source) ExactZone() (*time.Location, error) {
	zone := s.Zone("")
	if len(zone.Unloadable) > 0 {
		return nil, request.Errorf(request.InvalidArgument,
			"%s %.60q could not be loaded; use an IANA name such as America/New_York", request.Arg("timezone"), zone.Unloadable[0])
	}
	return zone.Location, nil
}

// try takes a zone if it loads, and otherwise notes its name.
func (z *Zone) try(name, source string) bool {
	name = strings.TrimSpace(name)
	if name == "" || slices.Contains(z.Unloadable, name) {
		return false
	}
	for _, spelling := range []string{name, capitalised(name), strings.ToUpper(name)} {
		// "Local" would read the machine's zone behind the host's back.
		if location, err := time.LoadLocation(spelling); err == nil && spelling != "Local" {
			z.Location = location
			z.Source = source
			return true
		}
	}
	z.Unloadable = append(z.Unloadable, name)
	return false
}

// capitalised turns "america/new york" into "America/New_York".
func capitalised(name string) string {
	previous := '/'
	return strings.Map(func(r rune) rune {
		startsWord := !unicode.IsLetter(previous)
		previous = r
		switch {
		case r == ' ':
			return '_'
		case startsWord:
			return unicode.ToUpper(r)
		}
		return unicode.ToLower(r)
	}, name)
}
