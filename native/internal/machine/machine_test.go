//go:build unix

package machine

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/eta/eta/hostabi"
)

func describe(zone hostabi.Zone) string {
	if zone.Name != "" {
		return zone.Name
	}
	return strconv.Itoa(*zone.OffsetSeconds)
}

func TestZoneFromTZ(t *testing.T) {
	july := time.Date(2026, 7, 1, 0, 0, 0, 0, time.UTC)
	for tz, want := range map[string]string{
		"": "UTC", "Asia/Kolkata": "Asia/Kolkata", ":Europe/Dublin": "Europe/Dublin", "JST-9": "32400",
		"CET-1CEST,M3.5.0,M10.5.0/3": "7200", "Mars/Olympus": describe(systemZone(july)),
	} {
		t.Setenv("TZ", tz)
		if got := describe(LocalZone(july)); got != want {
			t.Errorf("TZ=%s gave %s, want %s", tz, got, want)
		}
	}
}

func TestZoneFromFile(t *testing.T) {
	const tokyo = "/usr/share/zoneinfo/Asia/Tokyo"
	rules, err := os.ReadFile(tokyo)
	if err != nil {
		t.Skip("no system zone files")
	}
	link, copied := filepath.Join(t.TempDir(), "link"), filepath.Join(t.TempDir(), "copy")
	for _, err := range []error{os.Symlink(tokyo, link), os.WriteFile(copied, rules, 0o600)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	for _, test := range [][3]string{{link, "UTC", "Asia/Tokyo"}, {copied, "Asia/Tokyo", "Asia/Tokyo"}, {copied, "Europe/Paris", "32400"}} {
		if got := describe(fileZone(time.Now(), test[0], test[1])); got != test[2] {
			t.Error(test, got)
		}
	}
}

func TestAndroidZone(t *testing.T) {
	for _, test := range []struct{ getprop, date, want, noon string }{
		{"Europe/Dublin", "+0000", "Europe/Dublin", "11:00"},
		{"", "+0530", "19800", "06:30"},
		{"Mars/Olympus", "-0300", "-10800", "15:00"},
		{"", "", "0", "12:00"},
	} {
		zone := androidZone(func(program, _ string) string {
			return map[string]string{"/system/bin/getprop": test.getprop, "/system/bin/date": test.date}[program]
		})
		noon := time.Date(2026, 7, 1, 12, 0, 0, 0, location(zone)).UTC().Format("15:04")
		if describe(zone) != test.want || noon != test.noon {
			t.Error(test, describe(zone), noon)
		}
	}
}

func TestDataFolder(t *testing.T) {
	t.Setenv("LOCALAPPDATA", "/local")
	for _, test := range []struct{ goos, home, xdg, want string }{
		{"linux", "/h", "", "/h/.local/share"},
		{"linux", "/h", "relative", "/h/.local/share"},
		{"linux", "", "/x", "/x"},
		{"linux", "", "", ""},
		{"darwin", "/h", "/x", "/h/Library/Application Support"},
		{"windows", "/h", "/x", "/local"},
		{"android", "", "", termuxHome + "/.local/share"},
	} {
		t.Setenv("HOME", test.home)
		t.Setenv("XDG_DATA_HOME", test.xdg)
		if got, err := dataFolder(test.goos); got != test.want || (err != nil) != (test.want == "") {
			t.Error(test, got, err)
		}
	}
}
