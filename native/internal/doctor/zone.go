package doctor

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
)

// checkZone asks the core, which alone decides what loads.
func (d doctor) checkZone() Check {
	const name = "timezone"
	wanted, err := d.Timezone()
	if err != nil {
		return noted(name, "UTC, while the settings cannot be read", "mend the settings")
	}
	now, err := core.LocalNow(zoneOnly{now: d.Now(), zone: wanted}, core.Context{})
	if err != nil {
		return failed(name, err)
	}
	loaded := now.Location().String()
	used := fmt.Sprintf("%s (source: %s)", loaded, sourceOf(loaded, wanted))
	if wanted.Name != "" && !spells(wanted.Name, loaded) {
		detail := fmt.Sprintf("%q is no time zone, so answers use %s", wanted.Name, used)
		return problem(name, detail, "put an IANA name such as America/New_York in "+d.zoneOrigin(wanted))
	}
	if wanted.Source == "hermes" && wanted.Name != loaded {
		detail := fmt.Sprintf("%s, but Hermes needs the exact name and may ignore %q", used, wanted.Name)
		return noted(name, detail, "write "+loaded+" in "+d.zoneOrigin(wanted))
	}
	return fine(name, "%s", used)
}

// sourceOf finds which of the choices, from first on, gave the loaded zone.
func sourceOf(loaded string, first hostabi.Zone) string {
	for choice := &first; choice != nil; choice = choice.Fallback {
		if spells(choice.Name, loaded) || choice.OffsetSeconds != nil {
			return cmp.Or(choice.Source, "system")
		}
	}
	return "utc fallback"
}

// spells reports whether typed, such as "america/new york", is a spelling of a zone's name.
func spells(typed, name string) bool {
	return strings.EqualFold(strings.ReplaceAll(strings.TrimSpace(typed), " ", "_"), name)
}

func (d doctor) zoneOrigin(zone hostabi.Zone) string {
	plugin, _ := d.HermesZones()
	switch {
	case zone.Source == "argument":
		return "--timezone"
	case zone.Source == "hermes":
		return "HERMES_TIMEZONE, or else in `timezone` of " + d.Hermes.ConfigPath()
	case zone.Name == plugin:
		return "plugins.entries.eta.settings.timezone of " + d.Hermes.ConfigPath()
	}
	return "`eta config timezone`"
}

// zoneOnly is a host with a clock and a zone, and nothing else.
type zoneOnly struct {
	hostabi.Unavailable
	now  time.Time
	zone hostabi.Zone
}

func (z zoneOnly) Now() (time.Time, error)         { return z.now, nil }
func (z zoneOnly) Timezone() (hostabi.Zone, error) { return z.zone, nil }
