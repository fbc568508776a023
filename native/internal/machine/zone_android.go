package machine

import (
	"os/exec"
	"strings"
	"time"

	"github.com/eta/eta/hostabi"
)

// systemZone asks Android itself, because there Go's time.Local is always UTC.
func systemZone(time.Time) hostabi.Zone {
	return androidZone(func(program, argument string) string {
		output, _ := exec.Command(program, argument).Output()
		return strings.TrimSpace(string(output))
	})
}
