package executor

import (
	"errors"
	"fmt"
	"path"
	"strings"
	"time"
	"unicode/utf8"
)

// grace is how long an operation has between SIGTERM and SIGKILL.
const grace = 5 * time.Second

// The wrapper runs in the job's folder, as the leader of a process group.
//
// The operation prints to a file and not to a pipe, so that a server that it
// leaves running neither holds the step open nor dies of SIGPIPE.
const (
	wrapperStart = `top=$PWD
trap : HUP PIPE TERM
exec 3<&0 </dev/null
(
  trap '' HUP TERM
  while read -r line; do :; done <&3
  : >"$top/stopped"
  kill -s TERM -- "-$$"
  sleep %d
  rm -rf "$top"
  kill -s KILL -- "-$$"
) >/dev/null 2>&1 &
guard=$!
exec 3<&-
: >outputs
(
  set -e
  [ -d work ] || mkdir work
  cd work
`
	wrapperPlace = "  mkdir -p -- %s\n  cp -- %s %s\n"
	wrapperRun   = `  for name in %s; do program=$(command -v "$name") && break; done
  [ -n "$program" ] || { echo "$name is not installed" >&2; exit 127; }
  set -- "$program" %s
  export TOSCA_WORKDIR="$top/work" TOSCA_OUTPUTS="$top/outputs"
  %s
  . "$top/inputs"
  exec "$@"
`
	wrapperEnd = `) >log 2>&1
status=$?
[ -e stopped ] || kill -s KILL "$guard"
printf '%%s' %[1]s "$status" %[1]s
[ ! -s log ] || tail -c %[2]d log
printf %[1]s
[ ! -s outputs ] || head -c %[3]d outputs
printf %[1]s
cd /
[ ! -e "$top/stopped" ] || { rm -rf "$top"; kill -s KILL -- "-$$"; }
rm -rf "$top"
`
)

func (j *job) wrapper() string {
	var script strings.Builder
	fmt.Fprintf(&script, wrapperStart, grace/time.Second)
	for _, file := range j.places {
		fmt.Fprintf(&script, wrapperPlace, quote(path.Dir(file.Place)), quote(file.Path), quote(file.Place))
	}
	if len(j.programs) > 0 {
		fmt.Fprintf(&script, wrapperRun, strings.Join(quoteAll(j.programs), " "), strings.Join(j.arguments, " "), j.settings)
	}
	// One byte more than the limits shows that they were passed.
	fmt.Fprintf(&script, wrapperEnd, j.marker, MaxLog+1, MaxOutputs+1)
	return script.String()
}

var errNoReport = errors.New("the operation ended without a report")

// readReport reads what the wrapper printed. A login script may have printed before it.
func (j *job) readReport(printed string) (Result, error) {
	parts := strings.Split(printed, j.marker)
	if len(parts) != 5 {
		return Result{}, errNoReport
	}
	status, log, outputs := parts[1], parts[2], parts[3]
	if len(log) > MaxLog {
		// The first line is cut, and could hold half of a secret.
		_, rest, _ := strings.Cut(log, "\n")
		log = "[…]\n" + rest
	}
	result := Result{Log: strings.ToValidUTF8(log, "?")}
	switch {
	case len(outputs) > MaxOutputs:
		return result, errors.New("its outputs are larger than 1 MiB")
	case !utf8.ValidString(outputs):
		return result, errors.New("its outputs are not UTF-8 text")
	}
	result.Outputs = outputs
	if status != "0" {
		return result, errors.New("exit status " + status)
	}
	return result, nil
}
