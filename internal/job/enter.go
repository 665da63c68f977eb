package job

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"

	"github.com/xrepl-go/xrepl/internal/mpi"
	"github.com/xrepl-go/xrepl/internal/remote"
)

// Variable, when it is "off", has each process that a launcher starts run the program by itself.
const Variable = "XREPL_MPI"

const (
	rankArgument   = "--serve-as-rank" // of the processes that the controller has the launcher start
	controllerRole = "controller"      // Variable in the process that rank 0 starts, whose link is this file:
	linkFile       = 3
)

// Enter gives the process its role, and is called from an init function. A rank never returns from it, but runs
// the server, whose network, link and host are filled in.
func Enter(server func(*mpi.World) remote.Server) {
	setting := strings.ToLower(strings.TrimSpace(os.Getenv(Variable)))
	switch size, _ := launched(); {
	case len(os.Args) == 2 && os.Args[1] == rankArgument:
		runRank(callBack, server, "")
	case setting == controllerRole:
		if err := adopt(); err != nil {
			quit(err)
		}
	case size < 2, setting == "off":
	case setting != "":
		quit(fmt.Errorf("%s can only be off, not %q", Variable, os.Getenv(Variable)))
	default:
		runRank(startController, server, "; with "+Variable+"=off, each process runs the program by itself")
	}
}

func quit(err error) {
	fmt.Fprintln(os.Stderr, "xrepl:", err)
	os.Exit(1)
}

// connector gives rank 0 its link, and a function that waits for the status to exit with.
type connector func() (link net.Conn, status func() int, err error)

// callBack reads the invitation from standard input, which every launcher passes on to rank 0.
func callBack() (net.Conn, func() int, error) {
	var i invitation
	if json.NewDecoder(os.Stdin).Decode(&i) != nil {
		return nil, nil, errors.New("rank 0 got nothing on its standard input; let the launcher pass that on, " +
			"and see that the MPI library is the launcher's own")
	}
	conn, err := i.call(linkRole)
	return conn, func() int { return 0 }, err
}

// startController runs this program again. It has a session of its own, so that it can still report when the launcher kills the ranks.
func startController() (net.Conn, func() int, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, nil, err
	}
	own, theirs, err := socketPair()
	if err != nil {
		return nil, nil, err
	}
	defer own.Close()
	defer theirs.Close()
	cmd := &exec.Cmd{
		Path: program, Args: os.Args, Env: append(os.Environ(), Variable+"="+controllerRole),
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, ExtraFiles: []*os.File{theirs},
	}
	ended, err := startApart(cmd)
	if err != nil {
		return nil, nil, fmt.Errorf("starting the controller: %w", err)
	}
	conn, err := net.FileConn(own)
	return conn, func() int {
		if <-ended; !cmd.ProcessState.Exited() {
			fmt.Fprintln(os.Stderr, "xrepl: the program ended with", cmd.ProcessState)
			return 1
		}
		return cmd.ProcessState.ExitCode()
	}, err
}

// adopt makes this process the controller of the job that started it.
func adopt() error {
	file := os.NewFile(linkFile, "link")
	defer file.Close()
	conn, err := net.FileConn(file)
	if err != nil {
		return fmt.Errorf("%s can only be off, not %q", Variable, controllerRole)
	}
	// Only the launcher itself, and none of its daemons, has the user's flags.
	_, launcher := mpi.StartedBy()
	pinned := launcher == nil || strings.HasSuffix(launcher[0], "rted") || asksToPin(launcher)
	if !pinned {
		unpin()
	}
	forgetLauncher()
	d, err := openDoor()
	if err != nil {
		return err
	}
	defer d.close()
	process.job, err = join(conn, d, pinned, quit)
	return err
}
