package native

// usesHermesStore reports whether the chosen store is the Hermes home's own.
func (h *Host) usesHermesStore() bool {
	return h.noHermes == nil && h.store.Path == h.hermes.StorePath()
}
