package agents

import (
	"fmt"
	"os"
	"path/filepath"
)

// Folder is the one that a variable names or, by default, one of some name in the user's home.
func Folder(variable, name string) (string, error) {
	folder := os.Getenv(variable)
	if folder == "" {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("%w; set %s to the agent's folder", err, variable)
		}
		folder = filepath.Join(home, name)
	}
	return filepath.Abs(folder)
}
