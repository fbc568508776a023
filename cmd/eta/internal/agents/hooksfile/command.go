package hooksfile

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
)

// Signature is the shell comment that ends eta's commands, by which it knows them whatever its file was called.
// A clause may follow it, after a comma.
const Signature = " # added by eta"

// Quote gives a program's path as a shell takes it.
func Quote(binary string) string { return shellquote.Join(filepath.ToSlash(binary)) }

// Program is the path that a command runs.
func Program(command string) string {
	words, _ := shellquote.Split(command) // an error gives no words
	if len(words) == 0 {
		return ""
	}
	return words[0]
}

// RunsEta knows a command that eta wrote with these first arguments, and the same one as a person would
// type it. Other programs have a statusline command too.
func RunsEta(command string, arguments ...string) bool {
	words, _ := shellquote.Split(command) // an error gives no words
	if len(words) <= len(arguments) || !slices.Equal(words[1:1+len(arguments)], arguments) {
		return false
	}
	signed := strings.HasSuffix(command, Signature) || strings.Contains(command, Signature+", ")
	return signed || strings.TrimSuffix(path.Base(words[0]), ".exe") == "eta"
}
