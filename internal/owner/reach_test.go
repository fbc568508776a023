package owner

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestAPrivateFolderBarsAnotherUsersProgram(t *testing.T) {
	if os.Geteuid() != root {
		t.Skip("needs root")
	}
	top, err := os.MkdirTemp("", "eta-reach")
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(top)
	home, private := filepath.Join(top, "home"), filepath.Join(top, "private")
	program := filepath.Join(private, "eta")
	err = errors.Join(os.Chmod(top, 0o755), os.Mkdir(home, 0o700), os.Chown(home, 10000, 10000),
		os.Mkdir(private, 0o700), os.WriteFile(program, nil, 0o700), os.Chmod(program, 0o755))
	if err != nil {
		t.Fatal(err)
	}
	if got := Barrier(home, program); filepath.Base(got) != "private" {
		t.Errorf("the barrier is %q", got)
	}
	if err := os.Chmod(private, 0o755); err != nil {
		t.Fatal(err)
	}
	if got := Barrier(home, program); filepath.Base(got) == "private" {
		t.Errorf("an open folder is a barrier")
	}
}
