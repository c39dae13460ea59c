package bpel4chor

import (
	"bytes"
	"context"
	"io"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/compiler"
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/xmltree"
	"github.com/partitura/partitura/js"
)

const (
	topology = `<topology name="t">
<participantTypes><participantType name="A" participantBehaviorDescription="x:A"/><participantType name="B" participantBehaviorDescription="B"/></participantTypes>
<participants><participant name="a" type="A"/><participant name="b" type="B"/></participants>
<messageLinks><messageLink name="m" sender="a" sendActivity="s" receiver="b" receiveActivity="r"/></messageLinks>
</topology>`
	send    = `<invoke wsu:id="s"/>`
	receive = `<receive wsu:id="r"/>`
)

func description(name, body string) string {
	return `<process name="` + name + `" xmlns="http://docs.oasis-open.org/wsbpel/2.0/process/abstract"` +
		` xmlns:wsu="http://docs.oasis-open.org/wss/2004/01/oasis-200401-wss-wssecurity-utility-1.0.xsd"><sequence>` + "\n" + body + "</sequence></process>"
}

func bundleOf(topology, a, b string) Bundle {
	bundle := Bundle{Name: "test"}
	for _, file := range [][2]string{{"topology.xml", topology}, {"A.pbd", a}, {"B.pbd", b}} {
		bundle.Files = append(bundle.Files, File{file[0], file[0], []byte(file[1])})
	}
	return bundle
}

func empty(t testing.TB) *data.Map {
	source := strings.NewReader("tosca_definitions_version: tosca_2_0\nservice_template: {node_templates: {}}")
	c, problems := compiler.Compile(context.Background(), "-", compiler.Options{Stdin: source})
	if c == nil {
		t.Fatal(problems)
	}
	return (*data.Map)(c)
}

func linked(body string) string {
	return `<flow><links><link name="l"/></links>` + body + `</flow>` + send
}

const (
	source = `<empty><sources><source linkName="l"/></sources></empty>`
	target = `<empty><targets><target linkName="l"/></targets></empty>`
)

func joined(condition string) string {
	return linked(source + `<empty><targets><joinCondition>` + condition + `</joinCondition><target linkName="l"/></targets></empty>`)
}

// problemCases change the body of A, or one text in the topology.
var problemCases = []struct{ body, old, new, want string }{
	{body: `<empty>`, want: `A.pbd:2:8: the file is not valid XML: element <empty> closed by </sequence>`},
	{body: `<!DOCTYPE a [<!ENTITY e "x">]>&e;`, want: `invalid character entity &e;`},
	{body: strings.Repeat("<flow>", xmltree.MaxDepth), want: `nested too deeply: the limit is 200 levels`},
	{body: `<!-- é --><invok/>` + send, want: `A.pbd:2:11: "invok" is not an activity`},
	{body: linked(target), want: `link "l" has no source`},
	{body: linked(source + source + target), want: `link "l" has a source already`},
	{body: source + send, want: `no flow around this activity declares the link "l"`},
	{body: linked(`<while><condition>c</condition>` + source + `</while>` + target), want: `link "l" crosses the border of a loop`},
	{body: linked(source + `<scope><faultHandlers><catchAll>` + target + `</catchAll></faultHandlers><empty/></scope>`), want: `crosses the border of a fault handler`},
	{body: joined(`$l and $m`), want: `"m" is not a link into this activity`},
	{body: joined(`$l = 1`), want: `expected and, or or the end`},
	{body: joined(strings.Repeat("(", 1000)), want: `it is nested too deeply`},
	{body: `<forEach><finalCounterValue>999999</finalCounterValue><empty/></forEach>` + send, want: `the forEach has too many rounds`},
	{body: `<scope><faultHandlers><catchAll/><catchAll/></faultHandlers>` + send + `</scope>`, want: `two handlers of one scope take the same faults`},
	{body: `<scope><faultHandlers><cach/></faultHandlers>` + send + `</scope>`, want: `the plan leaves out this cach`},
	{body: send + send, want: `participant "a" has 2 of them`},
	{body: `<empty wsu:id="s"/>`, want: `message link "m" starts at an activity of the kind empty`},
	{body: `<invoke wsu:id="s" outputVariable="v"/>`, want: `no message link brings its reply`},
	{old: `sendActivity="s"`, new: `sendActivity="t"`, want: `topology.xml:4:15: message link "m" names the activity "t", which participant "a" does not have`},
	{old: `receiver="b"`, new: `receiver="c"`, want: `names "c", which is not a participant`},
	{old: `type="B"`, new: `type="C"`, want: `participant "b" has the type "C"`},
	{old: `x:A`, new: `x:Z`, want: `no file has the process "Z"`},
	{old: `name="b"`, new: `name="a"`, want: `there are two participants "a"`},
	{old: `<topology name="t">`, new: `<topology>`, want: `the topology needs the attribute "name"`},
	{old: `<participant name="b" type="B"/>`, new: `<participantSet name="b" type="B"/>`, want: `the set "b", whose members are only known at run time`},
	{old: `<participant name="b" type="B"/>`, new: `<participantSet name="b" type="B" forEach="f"/>`, want: `has the forEach "f"`},
	{old: topology, new: `<other/>`, want: `test: there is no BPEL4Chor topology`},
}

func TestProblems(t *testing.T) {
	root := empty(t)
	for _, test := range problemCases {
		if test.body == "" {
			test.body = send
		}
		got, problems := Import(root, bundleOf(strings.Replace(topology, test.old, test.new, 1), description("A", test.body), description("B", receive)), Options{})
		if got != nil || !strings.Contains(problems.Error(), test.want) {
			t.Errorf("want the error %s, got\n%v", test.want, problems)
		}
	}
}

func TestNothingIsLeftOutInSilence(t *testing.T) {
	root := empty(t)
	for _, test := range []struct{ body, old, new, want string }{
		{body: `<scope><faultHandlers><cach><empty/></cach></faultHandlers><empty/></scope>`, want: "this cach: it has no meaning in the faultHandlers"},
		{body: `<pick><onAlarm><for>1</for><empty/></onAlarm><exit/></pick>`, want: "this exit: it has no meaning in the pick"},
		{body: `<else><exit/></else>`, want: "this else: it has no meaning in the sequence"},
		{body: `<empty><source linkName="l"/></empty>`, want: "this source: it has no meaning in the empty"},
		{old: `</messageLinks>`, new: `<messagelink/></messageLinks>`, want: "this messagelink: it has no meaning in the messageLinks"},
		{body: `<forEach name="f"><startCounterValue>$n</startCounterValue><empty/></forEach>`, want: "so the plan counts from 1"},
		{body: `<documentation><b/></documentation><x:any xmlns:x="urn:x"/><assign><copy><from><literal><a/></literal></from></copy></assign>`},
	} {
		var rounds map[string]int
		if strings.Contains(test.body, "forEach") {
			rounds = map[string]int{"f": 2}
		}
		got, problems := Import(root, bundleOf(strings.Replace(topology, test.old, test.new, 1), description("A", test.body+send), description("B", receive)), Options{Rounds: rounds, Allow: diag.Allowed{diag.CodeLeftOut}})
		if got == nil || len(problems) != min(1, len(test.want)) || test.want != "" && !strings.Contains(problems[0].Message, test.want) {
			t.Errorf("want the warning %q, got\n%v", test.want, problems)
		}
	}
}

func TestALoneProcessNeedsNoTopology(t *testing.T) {
	bundle, err := ReadArchive("plans/A.bpel", []byte(description("A", `<opaqueActivity name="work"/>`)))
	if err != nil {
		t.Fatal(err)
	}
	root, problems := Import(empty(t), bundle, Options{})
	if got := data.MapAt(root, "properties", "tosca", "composition", "choreographies", "A", "participants").Get("A"); got != "A" || problems != nil {
		t.Errorf("the participant is %v, with the problems %v", got, problems)
	}
}

func TestEncodings(t *testing.T) {
	text := description("A", `<opaqueActivity name="Zoë"/>`+send)
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(`<?xml version="1.0" encoding="UTF-16"?>` + text)
	for _, encoded := range []string{"\ufeff" + text, wide, `<?xml version="1.0" encoding="ISO-8859-1"?>` + strings.ReplaceAll(text, "ë", "\xeb")} {
		root, problems := Import(empty(t), bundleOf(topology, encoded, description("B", receive)), Options{})
		var written bytes.Buffer
		if root == nil || (*clout.Clout)(root).Write(&written, clout.JSON) != nil || !strings.Contains(written.String(), "Zoë") {
			t.Errorf("%q: %v", encoded[:50], problems)
		}
	}
}

// What is imported can be written, and is consolidated or refused, but never breaks a script.
func FuzzImport(f *testing.F) {
	for _, body := range []string{
		joined(`not($l)`),
		`<forEach name="f" counterName="i" parallel="yes"><finalCounterValue>2</finalCounterValue><scope>` + send + `</scope></forEach>`,
		`<scope><faultHandlers><catch faultName="f" faultVariable="v">` + send + `</catch></faultHandlers><throw faultName="f"/></scope>`,
		`<if><condition>c</condition><assign><copy><from>$v</from><to variable="w"/></copy></assign><else>` + send + `</else></if>`,
	} {
		f.Add(topology, description("A", body), description("B", `<pick createInstance="yes"><onMessage wsu:id="r"><exit/></onMessage><onAlarm><empty/></onAlarm></pick>`))
	}
	root := empty(f)
	f.Fuzz(func(t *testing.T, topology, a, b string) {
		got, problems := Import(root, bundleOf(topology, a, b), Options{})
		if (got == nil) != problems.HasErrors() {
			t.Fatalf("the result does not match the problems: %v", problems)
		}
		if got == nil {
			return
		}
		if err := (*clout.Clout)(got).Write(io.Discard, clout.YAML); err != nil {
			t.Fatal(err)
		}
		_, problems = js.Run(context.Background(), (*clout.Clout)(got), "tosca.consolidate", js.Options{})
		for _, problem := range problems {
			if problem.Code == "script-error" {
				t.Fatal(problem)
			}
		}
	})
}
