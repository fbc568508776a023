package doctor

import (
	"net"
	"net/url"

	"github.com/eta/eta/core"
	"github.com/eta/eta/native/internal/driver"
	"github.com/eta/eta/native/internal/sessions"
)

func (d doctor) checkLive() Check {
	const name = "live"
	if d.NoFolder != nil {
		return noted(name, "off, as eta has no folder", "set ETA_HOME")
	}
	folder := sessions.In(d.Folder)
	keys, err := folder.Running()
	if err != nil {
		return failed(name, err)
	}
	for _, key := range keys {
		if _, err := folder.Load(key); err != nil {
			return failed(name, err)
		}
	}
	if len(keys) >= driver.MaxSessions {
		return failed(name, driver.ErrTooManySessions)
	}
	return fine(name, "%s in %s", core.FormatPlural(len(keys), "session"), folder)
}

// checkModel makes no call.
func (d doctor) checkModel() Check {
	const name = "model"
	model, err := d.Settings.Model()
	switch {
	case err != nil:
		return noted(name, "off, while the settings have a fault", "mend the settings")
	case !model.On:
		return fine(name, "off, so countdowns come from history and nothing is sent")
	}
	key, err := model.Key()
	if err != nil {
		return failed(name, err)
	}
	detail := "asks " + model.Name + " at " + model.URL + " (" + model.Format + ")"
	if key == "" {
		return fine(name, "%s with no key", detail)
	}
	detail += " with the key in " + model.KeyEnv
	if address, _ := url.Parse(model.URL); address.Scheme == "http" && !isLoopback(address.Hostname()) {
		return noted(name, detail+", unencrypted", "use an https URL")
	}
	return fine(name, "%s", detail)
}

func isLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }
