package agents

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"

	"github.com/eta/eta/cmd/eta/internal/termux"
)

// builtByGoRun matches Go's temporary build folder, and its build cache, where `go run` also keeps programs.
const builtByGoRun = `/go-build\d+/b\d+/exe/|/[0-9a-f]{64}-d/`

// EtaPath gives the path that an agent is to run eta by. It prefers the name that eta was run by, since
// a package manager's link outlives the version it points to.
func EtaPath() (string, error) {
	path, err := termux.Executable()
	if err != nil {
		return "", fmt.Errorf("eta cannot find its own file (%w); run it by its full path", err)
	}
	if regexp.MustCompile(builtByGoRun).MatchString(filepath.ToSlash(path)) {
		return "", errors.New("this eta was built by `go run`, and Go will delete it; run `go install ./cmd/eta`, then use that eta")
	}
	if typed, err := exec.LookPath(os.Args[0]); err == nil && sameFile(typed, path) {
		path = typed
	}
	return filepath.Abs(path)
}

func sameFile(one, other string) bool {
	oneInfo, _ := os.Stat(one)
	otherInfo, _ := os.Stat(other)
	return os.SameFile(oneInfo, otherInfo)
}
