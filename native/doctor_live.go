package native

import (
	"net"
	"net/url"

	"github.com/eta/eta/core"
)

func (h *Host) checkLive() Check {
	const name = "live"
	if h.noFolder != nil {
		return noted(name, "off, as eta has no folder", "set ETA_HOME")
	}
	folder := h.liveFolder()
	keys, err := folder.Running()
	if err != nil {
		return failed(name, err)
	}
	for _, key := range keys {
		if _, err := folder.Load(key); err != nil {
			return failed(name, err)
		}
	}
	if len(keys) >= maxSessions {
		return failed(name, errTooManySessions)
	}
	return fine(name, "%s in %s", core.FormatPlural(len(keys), "session"), folder)
}

// checkModel makes no call.
func (h *Host) checkModel() Check {
	const name = "model"
	settings, err := h.readModelSettings()
	switch {
	case err != nil:
		return noted(name, "off, while the settings have a fault", "mend the settings")
	case !settings.on:
		return fine(name, "off, so countdowns come from history and nothing is sent")
	}
	key, err := settings.key()
	if err != nil {
		return failed(name, err)
	}
	detail := "asks " + settings.name + " at " + settings.url + " (" + settings.format + ")"
	if key == "" {
		return fine(name, "%s with no key", detail)
	}
	detail += " with the key in " + settings.keyEnv
	if address, _ := url.Parse(settings.url); address.Scheme == "http" && !isLoopback(address.Hostname()) {
		return noted(name, detail+", unencrypted", "use an https URL")
	}
	return fine(name, "%s", detail)
}

func isLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }
