package machine

import (
	"time"

	"github.com/thlib/go-timezone-local/tzlocal"

	"github.com/eta/eta/hostabi"
)

func systemZone(now time.Time) hostabi.Zone {
	if name, err := tzlocal.LocalTZ(); err == nil && IsZoneName(name) {
		return hostabi.Zone{Name: name}
	}
	return offsetZone(now.Local())
}
