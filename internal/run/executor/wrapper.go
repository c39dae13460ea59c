package executor

import (
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"
)

// grace is how long an operation has between SIGTERM and SIGKILL.
const grace = 5 * time.Second

// The wrapper runs in the job's folder, as the leader of a process group. It
// prints the marker and waits for a line, so a runner that has not answered
// knows that nothing has run. What the operation prints follows on standard
// output, up to a second marker, and the report comes on standard error.
//
// The output passes a relay, which goes on reading when the runner has left. So
// a server that the operation leaves running does not die of SIGPIPE.
const (
	wrapperStart = `top=$PWD
trap : HUP PIPE TERM
mkfifo log && printf %[1]s && read -r line || { cd /; rm -rf "$top"; exit 1; }
exec 3<&0 </dev/null
(
  trap '' HUP TERM
  while read -r line; do :; done <&3
  : >"$top/stopped"
  kill -s TERM -- "-$$"
  sleep %[2]d
  rm -rf "$top"
  kill -s KILL -- "-$$"
) >/dev/null 2>&1 &
guard=$!
exec 3<&-
(trap '' HUP TERM; cd /; cat; exec cat >/dev/null) <log 2>/dev/null &
exec >log
: >outputs
[ -d work ] || mkdir work
(
  set -e
  cd ./work
`
	wrapperRun = `  for name in %s; do program=$(command -v "$name") && break; done
  [ -n "$program" ] || { echo "$name is not installed" >&2; exit 127; }
  set -- "$program" %s
  export TOSCA_WORKDIR="$top/work" TOSCA_OUTPUTS="$top/outputs"
  %s
  . "$top/inputs"
  exec "$@"
`
	wrapperRan   = ") 2>&1\nstatus=$?\n"
	wrapperAfter = "(\n  set -e\n  cd ./work\n  %s\n) 2>&1\nfailed=$?\n[ $status != 0 ] || status=$failed\n"
	wrapperEnd   = `printf %[1]s
exec >&2 2>/dev/null
[ -e stopped ] || kill -s KILL "$guard"
printf '%%s' %[1]s "$status" %[1]s
[ ! -s outputs ] || head -c %[2]d outputs
cd /
[ ! -e "$top/stopped" ] || { sleep 0.2; rm -rf "$top"; printf %[1]s; kill -s KILL -- "-$$"; }
rm -rf "$top"
printf %[1]s
`
)

func (j *job) wrapper() string {
	var script strings.Builder
	fmt.Fprintf(&script, wrapperStart, j.marker, grace/time.Second)
	for _, command := range j.before {
		script.WriteString("  " + command + "\n")
	}
	if len(j.programs) > 0 {
		fmt.Fprintf(&script, wrapperRun, strings.Join(quoteAll(j.programs), " "), strings.Join(j.arguments, " "), j.settings)
	}
	script.WriteString(wrapperRan)
	if len(j.after) > 0 {
		fmt.Fprintf(&script, wrapperAfter, strings.Join(j.after, "\n  "))
	}
	// One byte more than the limit shows that it was passed.
	fmt.Fprintf(&script, wrapperEnd, j.marker, MaxOutputs+1)
	return script.String()
}

var errNoReport = errors.New("the operation ended without a report")

// reportMarkers is how many markers a whole report has.
const reportMarkers = 3

// readReport reads what the wrapper reported. A login script or ssh may have printed before it.
func (j *job) readReport(printed string) (outputs string, err error) {
	parts := strings.Split(printed, j.marker)
	if len(parts) != reportMarkers+1 {
		return "", errNoReport
	}
	switch status, outputs := parts[1], parts[2]; {
	case len(outputs) > MaxOutputs:
		return "", errors.New("its outputs are larger than 1 MiB")
	case !utf8.ValidString(outputs):
		return "", errors.New("its outputs are not UTF-8 text")
	case status != "0":
		return outputs, errors.New("exit status " + status)
	default:
		return outputs, nil
	}
}
