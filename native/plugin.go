package native

import (
	"embed"
	"io/fs"
)

//go:embed hermes-plugin/*.py hermes-plugin/plugin.yaml hermes-plugin/tools.json
//go:embed hermes-plugin/after-install.md hermes-plugin/skills/eta/SKILL.md
var pluginFiles embed.FS

// hermesPlugin gives the files of the Hermes plugin, with plugin.yaml at the root.
func hermesPlugin() fs.FS {
	files, _ := fs.Sub(pluginFiles, "hermes-plugin") // fails only for a malformed name
	return files
}
