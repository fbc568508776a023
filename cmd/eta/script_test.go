package main

import (
	"path/filepath"
	"testing"

	"github.com/ncruces/go-sqlite3"
	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"eta": main}) }

// Each script is a session with the real command in a folder of its own.
func TestScripts(t *testing.T) {
	samples, err := filepath.Abs("../../testdata")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata", RequireExplicitExec: true,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"sql": runSQL},
		Setup: func(env *testscript.Env) error {
			env.Setenv("ETA_HOME", filepath.Join(env.WorkDir, "eta-home"))
			env.Setenv("HOME", env.WorkDir)
			env.Setenv("TZ", "UTC")
			env.Setenv("SAMPLES", samples)
			return nil
		},
	})
}

// runSQL is the script command `sql DATABASE FILE`, which runs a file of statements.
func runSQL(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 2 {
		ts.Fatalf("usage: sql database file")
	}
	conn, err := sqlite3.OpenFlags(ts.MkAbs(args[0]), sqlite3.OPEN_READWRITE|sqlite3.OPEN_CREATE)
	ts.Check(err)
	defer conn.Close()
	ts.Check(conn.Exec(ts.ReadFile(args[1])))
}
