package native

import "github.com/eta/eta/native/internal/settings"

// Setting is one of the user's settings.
type Setting struct {
	Key string `json:"key"`
	// Value is what the user set, or else Default.
	Value   string `json:"value"`
	Default string `json:"default"`
	Doc     string `json:"doc"`
}

// Settings lists every setting. Values are as saved, even bad ones, so that the user can see them.
func (h *Host) Settings() []Setting {
	var all []Setting
	for _, setting := range h.setup.Settings.List() {
		all = append(all, Setting(setting))
	}
	return all
}

// Setting gives one setting's value as saved, or else its default.
func (h *Host) Setting(key string) (string, error) { return h.setup.Settings.Get(key) }

// SetSetting checks and saves a value; "" restores the default. A new store applies from the next [Open].
func (h *Host) SetSetting(key, value string) error {
	savedKey, err := h.setup.Settings.Set(key, value)
	if err != nil {
		return err
	}
	if savedKey == settings.RunEstimatesKey {
		return h.driver.ForgetTaskText()
	}
	return nil
}

// ReadsHistory gives the read_history setting: whether an agent's past runs may be read without being asked for.
func (h *Host) ReadsHistory() (bool, error) {
	return h.setup.Settings.ReadsHistory()
}
