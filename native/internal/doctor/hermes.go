package doctor

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/internal/owner"
	"github.com/eta/eta/native/internal/hermes"
	"github.com/eta/eta/native/internal/installer"
	"github.com/eta/eta/native/internal/machine"
	"github.com/eta/eta/native/internal/past"
)

func (d doctor) checkHermes() Check {
	home := d.Hermes
	info, err := os.Stat(home.Path)
	switch {
	case d.NoHermes != nil:
		return failed("hermes", d.NoHermes)
	case errors.Is(err, fs.ErrNotExist) && !home.Named:
		return noted("hermes", "not found at "+home.Path, "if you use Hermes, set HERMES_HOME to its folder")
	case err != nil || !info.IsDir():
		return problem("hermes", home.Path+" is not a folder that can be read",
			"point HERMES_HOME or --hermes-home at the folder that holds Hermes's config.yaml")
	case home.Root != home.Path && d.FollowsProfile() && machine.Present(home.ActivePath()):
		return fine("hermes", "%s, the active profile of %s", home.Path, home.Root)
	case home.Root != home.Path:
		return fine("hermes", "%s, a profile of %s", home.Path, home.Root)
	}
	return fine("hermes", "%s", home.Path)
}

func (d doctor) checkConfig() Check {
	dispatch, err := d.Hermes.Dispatch()
	if err != nil {
		return failed("config", err)
	}
	if len(dispatch.Unparsed) > 0 {
		return notUnderstood("config", d.Hermes.ConfigPath(), dispatch.Unparsed)
	}
	if len(dispatch.Others) > 0 {
		return noted("config", "forecasts do not allow for "+strings.Join(dispatch.Others, ", "), "")
	}
	if machine.Absent(d.Hermes.ConfigPath()) {
		return fine("config", "Hermes's defaults (there is no %s)", d.Hermes.ConfigPath())
	}
	return fine("config", "%s", d.Hermes.ConfigPath())
}

func notUnderstood(name, path string, values []string) Check {
	return problem(name, "in "+path+", "+strings.Join(values, "; "), "correct that, or upgrade eta if Hermes wrote it")
}

func (d doctor) checkBoards() []Check {
	files := d.Hermes.Boards()
	current, err := d.Hermes.ChooseBoard(files, "")
	if err != nil {
		return []Check{failed("board", err)}
	}
	checks := []Check{checkBoard(current, current.Name+" (current)")}
	for _, file := range files {
		if file != current && !file.Archived && !machine.Absent(file.Path) {
			checks = append(checks, checkBoard(file, file.Name))
		}
	}
	if unparsed := hermes.UnparsedDescriptions(files); len(unparsed) > 0 {
		checks = append(checks, notUnderstood("board", d.Hermes.Root, unparsed))
	}
	return checks
}

func checkBoard(file hermes.BoardFile, label string) Check {
	if machine.Absent(file.Path) {
		return noted("board", label+": there is no "+file.Path, "add a kanban task in Hermes")
	}
	board, err := file.Read(hermes.BusyWait)
	if err != nil {
		return failed("board", err)
	}
	if len(board.Unparsed) > 0 {
		return notUnderstood("board", file.Path, board.Unparsed)
	}
	tasks := core.FormatPlural(len(board.Tasks), "task")
	attempts := core.FormatPlural(len(board.Attempts), "attempt")
	return fine("board", "%s: %s and %s in %s", label, tasks, attempts, file.Path)
}

func (d doctor) checkCron() Check {
	if !d.Hermes.HasCron() {
		return noted("cron", "no jobs in "+d.Hermes.CronPath(), "for another profile's jobs, pass --hermes-home")
	}
	cron, err := d.Hermes.Cron(hostabi.CronQuery{})
	if err != nil {
		return failed("cron", err)
	}
	unparsed := cron.Unparsed
	for _, job := range cron.Jobs {
		unparsed = append(unparsed, job.Unparsed...)
	}
	if len(unparsed) > 0 {
		return notUnderstood("cron", d.Hermes.CronPath(), unparsed)
	}
	detail := core.FormatPlural(len(cron.Jobs), "job") + " in " + d.Hermes.CronPath()
	if cron.HeartbeatAt > 0 {
		detail += ", scheduler last seen " + core.FormatAgo(d.Now().Sub(cron.HeartbeatAt.Time()).Seconds())
	}
	return fine("cron", "%s", detail)
}

func (d doctor) checkPastRuns() Check {
	const name = "past_runs"
	path := d.Hermes.StatePath()
	if !d.UsesHermesStore() {
		return noted(name, "this store is not Hermes's, so it has none of Hermes's subagent runs",
			"to use those, run `eta config store "+d.Hermes.StorePath()+"`")
	}
	if d.StoreHome.Path != d.Hermes.Path {
		return noted(name, "this store belongs to the profile "+d.StoreHome.ProfileName(),
			"to use the active profile's, run `eta install hermes`")
	}
	if config, _ := d.Hermes.Config(); config.Delegation.Unparsed != "" {
		return notUnderstood(name, d.Hermes.ConfigPath(), []string{config.Delegation.Unparsed})
	}
	if done, _ := d.Store.Past(); done != nil { // the store's faults are reported above
		detail := core.FormatPlural(done.Imported, "run") + " came from " + path
		if done.Reason != "" {
			return noted(name, detail+" ("+done.Reason+")", "")
		}
		return fine(name, "%s", detail)
	}
	if wanted, err := past.Wanted(d.Setup); err == nil && !wanted {
		return noted(name, "not read, as read_history is off", "to read them, turn it on in `eta config` and in "+d.Hermes.ConfigPath())
	}
	if machine.Absent(path) {
		return noted(name, "there is no "+path, "")
	}
	err := hermes.ReadDatabase(path, hermes.BusyWait, func(db hermes.Database) error {
		if _, err := db.Columns("sessions", "source", "parent_session_id"); err != nil {
			return err
		}
		_, err := db.Columns("messages", "session_id", "content", "tool_name")
		return err
	})
	if err != nil {
		return failed(name, err)
	}
	return fine(name, "%s is readable and has not been read yet", path)
}

func (d doctor) checkPlugin() Check {
	const name, install = "plugin", "run `eta install hermes`"
	folder := d.Hermes.PluginPath()
	config, err := d.Hermes.Config()
	switch {
	case len(installer.HermesEtaIn(d.Hermes)) > 0:
		return noted(name, filepath.Dir(folder)+" holds hermes-eta", install+", which keeps its settings and runs")
	case !installer.IsEta(folder):
		return noted(name, "not installed in "+folder, install)
	case err != nil:
		return noted(name, "installed in "+folder+", and config.yaml would say whether it is enabled", "mend config.yaml")
	case !config.PluginEnabled():
		return problem(name, "installed in "+folder+" but not enabled", "run `hermes plugins enable eta` in that profile")
	}
	// The plugin tries the recorded path and then PATH.
	recorded, _ := os.ReadFile(installer.BinaryRecord(d.Hermes))
	for _, program := range []string{strings.TrimSpace(string(recorded)), "eta"} {
		path, err := exec.LookPath(program)
		if err != nil {
			continue
		}
		if barrier := owner.Barrier(d.Hermes.Path, path); barrier != "" {
			return problem(name, "Hermes's user cannot run "+path+", for lack of permission on "+barrier,
				"copy eta to a folder that every user can reach, such as /usr/local/bin, and from there "+install)
		}
		return fine(name, "enabled in %s, and runs %s", folder, path)
	}
	return problem(name, "enabled in "+folder+", but it cannot find the eta program", install)
}
