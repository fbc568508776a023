package native

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/eta/eta/hostabi"
)

// Kanban reads a board of the Hermes home, changing nothing (docs/hermes.md).
func (h *Host) Kanban(query hostabi.KanbanQuery) (hostabi.Board, error) {
	if h.noHermes != nil {
		return hostabi.Board{}, fmt.Errorf("%w: %w", hostabi.ErrUnavailable, h.noHermes)
	}
	return h.hermes.Kanban(query)
}

// Cron reads the Hermes home's scheduled jobs, changing nothing.
func (h *Host) Cron(query hostabi.CronQuery) (hostabi.Cron, error) {
	if h.noHermes != nil {
		return hostabi.Cron{}, fmt.Errorf("%w: %w", hostabi.ErrUnavailable, h.noHermes)
	}
	return h.hermes.Cron(query)
}

// usesHermesStore reports whether the chosen store is a Hermes home's own.
func (h *Host) usesHermesStore() bool {
	return h.storeHome.Path != ""
}

// hermesZones names the plugin's zone and Hermes's own. A home that the user did not choose has no say.
func (h *Host) hermesZones() (plugin, own string) {
	if !h.hermes.Named || h.noHermes != nil {
		return "", ""
	}
	config, _ := h.hermes.Config() // a broken file must not cost the answer, which names the zone it used
	return config.PluginTimezone, cmp.Or(strings.TrimSpace(os.Getenv("HERMES_TIMEZONE")), config.Timezone)
}
