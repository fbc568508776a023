package machine

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // Windows and slim containers have no zone files

	"github.com/eta/eta/hostabi"
)

// LocalZone gives the zone that TZ or else the system selects: its IANA name, or failing that its
// offset at now.
func LocalZone(now time.Time) hostabi.Zone {
	tz, set := os.LookupEnv("TZ")
	tz = strings.TrimPrefix(tz, ":")
	switch {
	case !set:
		return systemZone(now)
	case tz == "":
		return hostabi.Zone{Name: "UTC"}
	case filepath.IsAbs(tz):
		return fileZone(now, tz, "")
	case IsZoneName(tz):
		return hostabi.Zone{Name: tz}
	}
	if rule, ok := posixRule(tz, now); ok {
		return offsetZone(now.In(rule))
	}
	return systemZone(now)
}

// Local is [time.Local], except on Android, where that is always UTC.
func Local() *time.Location {
	if runtime.GOOS == "android" {
		return androidLocal()
	}
	return time.Local
}

var androidLocal = sync.OnceValue(func() *time.Location { return location(LocalZone(time.Now())) })

func location(zone hostabi.Zone) *time.Location {
	if zone.OffsetSeconds != nil {
		return time.FixedZone("", *zone.OffsetSeconds)
	}
	named, _ := time.LoadLocation(zone.Name) // LocalZone gives only names that load
	return named
}

// androidZone reads the zone from what Android's own programs print.
func androidZone(output func(program, argument string) string) hostabi.Zone {
	if name := output("/system/bin/getprop", "persist.sys.timezone"); IsZoneName(name) {
		return hostabi.Zone{Name: name}
	}
	local, _ := time.Parse("-0700", output("/system/bin/date", "+%z")) // UTC, if that fails too
	return offsetZone(local)
}

// IsZoneName reports whether name is an IANA name that loads.
func IsZoneName(name string) bool {
	_, err := time.LoadLocation(name)
	return err == nil && name != "" && name != "Local"
}

// fileZone names a zone file after its link target or else after hint. A name that disagrees with
// the file, as a stale /etc/timezone does, is passed over.
func fileZone(now time.Time, path, hint string) hostabi.Zone {
	now = now.Local()
	if data, err := os.ReadFile(path); err == nil {
		if rules, err := time.LoadLocationFromTZData("", data); err == nil {
			now = now.In(rules)
		}
	}
	link, _ := os.Readlink(path)
	target, _ := filepath.EvalSymlinks(path)
	for _, name := range []string{nameInPath(link), nameInPath(target), hint} {
		zone, err := time.LoadLocation(name)
		if name != "" && err == nil && offset(now.In(zone)) == offset(now) {
			return hostabi.Zone{Name: name}
		}
	}
	return offsetZone(now)
}

// nameInPath takes Europe/Dublin from a path such as /usr/share/zoneinfo/posix/Europe/Dublin.
func nameInPath(path string) string {
	_, rest, _ := strings.Cut(path, "/zoneinfo")
	_, name, _ := strings.Cut(rest, "/")
	return strings.TrimPrefix(strings.TrimPrefix(name, "posix/"), "right/")
}

// posixRule reads a TZ such as JST-9. Go parses those only as the footer of a zone file (RFC 8536),
// so the rule is appended to a file that holds one nameless zone and no transitions.
func posixRule(rule string, now time.Time) (*time.Location, bool) {
	block := "TZif2" + strings.Repeat("\x00", 31) + "\x00\x00\x00\x01\x00\x00\x00\x01" + strings.Repeat("\x00", 7)
	zone, err := time.LoadLocationFromTZData("", []byte(block+block+"\n"+rule+"\n"))
	if err != nil {
		return nil, false
	}
	abbreviation, _ := now.In(zone).Zone()
	return zone, abbreviation != ""
}

func offsetZone(now time.Time) hostabi.Zone {
	return hostabi.Zone{OffsetSeconds: new(offset(now))}
}

func offset(t time.Time) int {
	_, seconds := t.Zone()
	return seconds
}
