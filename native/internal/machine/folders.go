// Package machine finds what eta needs from the computer it runs on: its folders, file locks, processes
// and the local time zone.
package machine

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// termuxHome stands in for an unset HOME on Android, where Go would choose the shared /sdcard.
const termuxHome = "/data/data/com.termux/files/home"

// Folder gives the absolute path of eta's own folder, which need not exist.
func Folder() (string, error) {
	if folder := strings.TrimSpace(os.Getenv("ETA_HOME")); folder != "" {
		return Absolute(folder)
	}
	data, err := dataFolder(runtime.GOOS)
	if err != nil {
		return "", err
	}
	return Absolute(filepath.Join(data, "eta"))
}

// Absolute resolves a path as a shell would, so that a quoted "~/runs.db" means what it says.
func Absolute(path string) (string, error) {
	if path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/") {
		return underHome(runtime.GOOS, path[1:])
	}
	return filepath.Abs(path)
}

func dataFolder(goos string) (string, error) {
	variable, fallback := "XDG_DATA_HOME", ".local/share"
	switch goos {
	case "darwin":
		return underHome(goos, "Library/Application Support")
	case "windows":
		variable, fallback = "LOCALAPPDATA", "AppData/Local"
	}
	if folder := os.Getenv(variable); filepath.IsAbs(folder) {
		return folder, nil
	}
	return underHome(goos, fallback)
}

func underHome(goos, path string) (string, error) {
	if goos == "android" && os.Getenv("HOME") == "" {
		return filepath.Join(termuxHome, path), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", errors.New("there is no home folder to keep eta's files in; set ETA_HOME to a folder's full path")
	}
	return filepath.Join(home, path), nil
}
