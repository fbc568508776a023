package machine

import (
	"os/exec"
	"strings"
	"time"

	"github.com/eta/eta/hostabi"
)

// systemZone asks Android itself, because there Go's time.Local is always UTC.
func systemZone(now time.Time) hostabi.Zone {
	output, _ := exec.Command("/system/bin/getprop", "persist.sys.timezone").Output()
	if name := strings.TrimSpace(string(output)); IsZoneName(name) {
		return hostabi.Zone{Name: name}
	}
	output, _ = exec.Command("/system/bin/date", "+%z").Output()
	if local, err := time.Parse("-0700", strings.TrimSpace(string(output))); err == nil {
		return offsetZone(local)
	}
	return offsetZone(now.Local())
}
