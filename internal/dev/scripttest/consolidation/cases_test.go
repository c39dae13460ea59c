package consolidation_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/partitura/partitura/internal/tools/bpel4chor"
)

// pair is a choreography of the processes a and b. Each link is "SENDER SEND RECEIVER RECEIVE".
func pair(a, b string, links ...string) bpel4chor.Bundle {
	topology := `<topology name="pair">
		<participantTypes><participantType name="a" participantBehaviorDescription="a"/><participantType name="b" participantBehaviorDescription="b"/></participantTypes>
		<participants><participant name="a" type="a"/><participant name="b" type="b"/></participants><messageLinks>`
	for i, link := range links {
		ends := strings.Fields(link)
		topology += fmt.Sprintf(`<messageLink name="m%d" sender=%q sendActivity=%q receiver=%q receiveActivity=%q/>`, i, ends[0], ends[1], ends[2], ends[3])
	}
	const process = `<process name=%q suppressJoinFailure="yes"><variables><variable name="v"/></variables><sequence>%s</sequence></process>`
	return bpel4chor.Bundle{Files: []bpel4chor.File{
		{Name: "topology.xml", Data: []byte(topology + "</messageLinks></topology>")},
		{Name: "a.pbd", Data: fmt.Appendf(nil, process, "a", a)},
		{Name: "b.pbd", Data: fmt.Appendf(nil, process, "b", b)},
	}}
}

func task(name string) string {
	return fmt.Sprintf(`<invoke name=%q inputVariable="v" outputVariable="v"/>`, name)
}

// These are the cases that random choreographies seldom or never have.
func TestCases(t *testing.T) {
	const send, receive = `<invoke name="s" inputVariable="v"/>`, `<receive name="r" variable="v"/>`
	empty := emptyClout(t)
	for _, test := range []struct {
		name     string
		bundle   bpel4chor.Bundle
		rounds   map[string]int
		scenario scenario
		want     traces
	}{{
		name:     "a fault cuts off the send that follows a task at work",
		bundle:   pair(`<flow><sequence><invoke name="x"/><invoke name="s"/></sequence><invoke name="y"/></flow>`, receive+task("z"), "a s b r"),
		scenario: scenario{"y": true},
		want:     traces{"x() y() z() | a faulted, b completed", "x() z() y() | a faulted, b completed", "y() x() | a faulted, b blocked"},
	}, {
		name: "a dead receiver does not wait for its sender",
		bundle: pair(task("x")+send, `<flow><links><link name="l"/></links>
			<empty><sources><source linkName="l"><transitionCondition>c</transitionCondition></source></sources></empty>
			<receive name="r"><targets><target linkName="l"/></targets></receive></flow>`+task("z"), "a s b r"),
		want: traces{"x() z() | a completed, b completed", "z() x() | a completed, b completed"},
	}, {
		name: "a fault reply brings its data to the handler for data",
		bundle: pair(`<invoke name="s" outputVariable="v"><catch faultName="f"><invoke name="bare"/></catch>
			<catch faultName="f" faultVariable="e"><invoke name="told" inputVariable="e"/></catch></invoke>`,
			receive+task("x")+`<reply name="no" variable="v" faultName="f"/>`, "a s b r", "b no a s"),
		want: traces{"x() told(x) | a completed, b completed"},
	}, {
		name:   "a fault in a handler stays in its participant",
		bundle: pair(`</sequence><faultHandlers><catchAll><rethrow/></catchAll></faultHandlers><sequence><throw faultName="f"/>`, task("z")),
		want:   traces{"z() | a faulted, b completed"},
	}, {
		name:     "a repeatUntil runs once, and leaves the second receive waiting",
		bundle:   pair(`<repeatUntil name="l">`+send+`<condition>done</condition></repeatUntil>`, `<forEach name="k"><sequence>`+receive+task("z")+`</sequence></forEach>`, "a s b r"),
		rounds:   map[string]int{"l": 3, "k": 2},
		scenario: scenario{"done": true},
		want:     traces{"z() | a completed, b blocked"},
	}, {
		name:   "a receive that no round sends to waits forever",
		bundle: pair(send, `<forEach name="k"><sequence>`+receive+task("z")+`</sequence></forEach>`, "a s b r"),
		rounds: map[string]int{"k": 2},
		want:   traces{"z() | a completed, b blocked"},
	}, {
		name:   "an exit ends its process alone, and an assign copies",
		bundle: pair(task("x")+`<assign><copy><from variable="v"/><to variable="w"/></copy></assign><invoke name="s" inputVariable="w"/><exit/>`+task("y"), receive+task("z"), "a s b r"),
		want:   traces{"x() z(x) | a faulted, b completed"},
	}} {
		for _, cleanUp := range []bool{false, true} {
			if got := play(t, consolidated(t, imported(t, empty, test.bundle, test.rounds), "pair", cleanUp), test.scenario); !slices.Equal(got, test.want) {
				t.Errorf("%s, clean-up %t: got %q", test.name, cleanUp, got)
			}
		}
	}
}
