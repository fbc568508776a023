//go:build !windows && !android

package machine

import (
	"os"
	"strings"
	"time"

	"github.com/eta/eta/hostabi"
)

func systemZone(now time.Time) hostabi.Zone {
	hint, _ := os.ReadFile("/etc/timezone")
	return fileZone(now, "/etc/localtime", strings.TrimSpace(string(hint)))
}
