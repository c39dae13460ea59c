package opentosca_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/compiler"
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/xmltree"
	"github.com/partitura/partitura/internal/dev/testenv"
	"github.com/partitura/partitura/internal/model/graph"
)

// definitions has the types on line 2, the topology on line 3, and the rest of the service template on line 4.
func definitions(types, topology, rest string) string {
	flat := strings.NewReplacer("\n", "", "\t", "").Replace
	return `<Definitions targetNamespace="urn:x" xmlns="http://docs.oasis-open.org/tosca/ns/2011/12" xmlns:b="http://docs.oasis-open.org/tosca/ns/2011/12/ToscaBaseTypes">` +
		"\n" + flat(types) + "\n<ServiceTemplate id='s'><TopologyTemplate>" + flat(topology) + "</TopologyTemplate>\n" + flat(rest) + "</ServiceTemplate></Definitions>"
}

// property takes Winery's elements after the type, such as a defaultValue.
func property(key, dataType, more string) string {
	return "<PropertiesDefinition><properties><key>" + key + "</key><type>xsd:" + dataType + "</type>" + more + "</properties></PropertiesDefinition>"
}

func nodeWith(id, typeName, values string) string {
	return "<NodeTemplate id='" + id + "' type='" + typeName + "'><Properties><p>" + values + "</p></Properties></NodeTemplate>"
}

func relationship(id, base, source, target string) string {
	return fmt.Sprintf("<RelationshipTemplate id='%s' type='b:%s'><SourceElement ref='%s'/><TargetElement ref='%s'/></RelationshipTemplate>", id, base, source, target)
}

func compile(t *testing.T, files map[string]string, entry string) (*clout.Clout, diag.Problems) {
	t.Helper()
	tree := fstest.MapFS{}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return compiler.Compile(t.Context(), entry, compiler.Options{FS: tree, Offline: true})
}

func summary(problems diag.Problems) (lines []string) {
	for _, p := range problems {
		severity := map[diag.Severity]string{diag.Error: "error", diag.Warning: "warning"}[p.Severity]
		lines = append(lines, fmt.Sprintf("%d %s %s", p.Range.Line, severity, p.Code))
	}
	slices.Sort(lines)
	return lines
}

func TestAServiceTemplateWithoutANameGoesByItsID(t *testing.T) {
	for attributes, want := range map[string]string{"id='s'": "s", "id='s' name='s'": "s", "id='s' name='Shop'": "Shop"} {
		source := strings.Replace(definitions("<NodeType name='T'/>", "<NodeTemplate id='a' type='T'/>", ""), "id='s'", attributes, 1)
		c, problems := compile(t, map[string]string{"a.tosca": source}, "a.tosca")
		if got := data.MapAt(graph.Topology((*data.Map)(c)), graph.MetadataKey).Get("template_name"); got != want {
			t.Errorf("%s: got the name %v and %v, want %s", attributes, got, problems, want)
		}
	}
}

// valueAt follows a path with spaces from the vertexes, and shows a value as it would be written.
func valueAt(t *testing.T, c *clout.Clout, path string) string {
	t.Helper()
	var text strings.Builder
	var at any
	if err := c.Write(&text, clout.JSON); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal([]byte(text.String()), &at); err != nil {
		t.Fatal(err)
	}
	for key := range strings.FieldsSeq("vertexes " + path) {
		list, _ := at.([]any)
		entries, _ := at.(map[string]any)
		if index, err := strconv.Atoi(key); err == nil && index < len(list) {
			at = list[index]
		} else {
			at = entries[key]
		}
	}
	return show(at)
}

func show(value any) string {
	entries, _ := value.(map[string]any)
	if primitive, ok := entries["$primitive"]; ok {
		return show(primitive)
	}
	if call, ok := entries["$functionCall"].(map[string]any); ok {
		var shown []string
		arguments, _ := call["arguments"].([]any)
		for _, argument := range arguments {
			shown = append(shown, show(argument))
		}
		return strings.TrimPrefix(fmt.Sprint(call["name"]), "tosca.function.") + "(" + strings.Join(shown, ", ") + ")"
	}
	text, _ := json.Marshal(value)
	return strings.ReplaceAll(string(text), `"`, "'")
}

const (
	plain = `<NodeType name="T"/>`
	pair  = `<NodeTemplate id="a" type="T"/><NodeTemplate id="b" type="T"/>`
	ports = `<CapabilityType name="Cap"/><RequirementType name="Req" requiredCapabilityType="Cap"/>
		<NodeType name="T"><RequirementDefinitions><RequirementDefinition name="r" requirementType="Req"/></RequirementDefinitions>
		<CapabilityDefinitions><CapabilityDefinition name="c" capabilityType="Cap"/></CapabilityDefinitions></NodeType>`
	needing  = `<NodeTemplate id="a" type="T"><Requirements><Requirement id="r1" name="r"/></Requirements></NodeTemplate>`
	offering = `<NodeTemplate id="b" type="T"><Capabilities><Capability id="c1" name="c" type="Cap"/></Capabilities></NodeTemplate>`
	scripted = `<NodeType name="App"><Interfaces><Interface name="http://opentosca.org/interfaces/lifecycle">
		<Operation name="install"><InputParameters><InputParameter name="Port"/></InputParameters></Operation><Operation name="uninstall"/></Interface></Interfaces></NodeType>
		<NodeTypeImplementation name="i" nodeType="App"><ImplementationArtifacts><ImplementationArtifact artifactType="b:ScriptArtifact" artifactRef="s"/></ImplementationArtifacts></NodeTypeImplementation>
		<ArtifactTemplate id="s" type="b:ScriptArtifact"><ArtifactReferences><ArtifactReference reference="s.sh"/></ArtifactReferences></ArtifactTemplate>`
	ownValue = "node:a properties properties "
)

type translation struct {
	name, types, topology, rest string
	problems                    []string
	values                      map[string]string
}

var translations = []translation{
	{
		name: "values have their types, and empty ones are unset",
		types: `<NodeType name="P">` + property("n", "int", "<defaultValue>80</defaultValue>") + `</NodeType><NodeType name="T"><DerivedFrom typeRef="P"/>` +
			property("v", "decimal", "") + property("on", "boolean", "") + property("s", "string", "") + `</NodeType>`,
		topology: nodeWith("a", "T", "<n/><v>1.10</v><on>true</on><s>get_input: X</s>"),
		values:   map[string]string{ownValue + "n": "80", ownValue + "v": "'1.10'", ownValue + "on": "true", ownValue + "s": "get_input('X')"},
	},
	{
		name: "a value that does not fit is text", types: `<NodeType name="T">` + property("n", "int", "") + `</NodeType>`,
		topology: nodeWith("a", "T", "<n>80,443</n>"), problems: []string{"3 warning wrong-type"}, values: map[string]string{ownValue + "n": "'80,443'"},
	},
	{
		name: "one input for a number and a boolean", types: `<NodeType name="T">` + property("n", "int", "") + property("on", "boolean", "") + `</NodeType>`,
		topology: nodeWith("a", "T", "<n>get_input: X</n><on>get_input:X</on>"), values: map[string]string{ownValue + "on": "get_input('X')"},
	},
	{
		name: "a repeated key", types: plain, topology: nodeWith("a", "T", "<k>1</k><k>2</k>"),
		problems: []string{"3 warning duplicate-key"}, values: map[string]string{ownValue + "k": "'2'"},
	},
	{
		name:     "a constraint holds",
		types:    `<NodeType name="T">` + property("n", "int", "<constraints><key>in_range</key><value>[1, 5]</value></constraints>") + `</NodeType>`,
		topology: nodeWith("a", "T", "<n>6</n>"), problems: []string{"3 error constraint"},
	},
	{
		name: "constraints that cannot be tested",
		types: `<NodeType name="T">` + property("v", "decimal", "<constraints><key>in_range</key><list>1</list><list>10</list></constraints>") +
			property("s", "string", "<constraints><key>pattern</key><value>[(</value></constraints>") + `</NodeType>`,
		topology: nodeWith("a", "T", "<v>5</v>"), problems: []string{"2 warning no-effect", "2 warning no-effect"}, values: map[string]string{ownValue + "v": "'5'"},
	},
	{
		name: "from a requirement to a capability", types: ports, topology: needing + offering + relationship("x", "HostedOn", "r1", "c1"),
		values: map[string]string{"node:a edgesOut 0 targetID": "'node:b'", "node:a edgesOut 0 properties name": "'r'"},
	},
	{
		name: "more relationships than a bound", types: ports, problems: []string{"3 warning invalid-count"},
		topology: needing + offering + `<NodeTemplate id="c" type="T"/>` + relationship("x", "ConnectsTo", "r1", "c1") + relationship("y", "ConnectsTo", "r1", "c"),
		values:   map[string]string{"node:a edgesOut 1 targetID": "'node:c'"},
	},
	{
		name: "relationships share an ID", types: plain, topology: pair + relationship("a", "ConnectsTo", "a", "b") + relationship("a", "DependsOn", "b", "a"),
		problems: []string{"3 warning duplicate-name"}, values: map[string]string{"node:a edgesOut 0 properties type": "'ConnectsTo'", "node:b edgesOut 0 properties type": "'DependsOn'"},
	},
	{
		name: "a parameter comes from the nearest host that has a value", types: plain + scripted,
		topology: nodeWith("a", "App", "<Port/>") + nodeWith("b", "T", "<Port>80</Port>") + nodeWith("c", "T", "<Port>22</Port>") +
			relationship("x", "HostedOn", "a", "b") + relationship("y", "HostedOn", "b", "c"),
		values: map[string]string{"node:a properties interfaces Standard operations create inputs Port": "get_property('b', 'Port')"},
	},
	{
		name: "a termination plan", types: scripted, topology: nodeWith("a", "App", "<Port>1</Port>"),
		rest: `<Plans><Plan id="p" planType="http://docs.oasis-open.org/tosca/ns/2011/12/PlanTypes/TerminationPlan"><PlanModel>
			<process name="p" xmlns="http://docs.oasis-open.org/wsbpel/2.0/process/executable"><invoke partnerLink="a" operation="uninstall"/></process></PlanModel></Plan></Plans>`,
		values: map[string]string{"workflow:uninstall properties metadata opentosca.plan": "'p'"},
	},
	{
		name:  "what Winery has taken away, and tags",
		types: `<NodeType name="T"><DerivedFrom typeRef="b:RootNodeType"/></NodeType><PolicyType name="P"><DerivedFrom typeRef="(none)"/></PolicyType>`,
		topology: `<NodeTemplate id="a" type="T" maxInstances="∞"><Policies><Policy name="p" policyType="P" policyRef="b:(none)"/></Policies></NodeTemplate>
			<Policies><Policy name="all" policyType="P"/></Policies>`,
		rest:   `<Tags><Tag name="template_version" value="next"/></Tags>`,
		values: map[string]string{"policy:p edgesOut 0 targetID": "'node:a'", "policy:all properties type": "'P'"},
	},
	{
		name: "what Winery notes on a node", types: plain, values: map[string]string{"node:a properties metadata": "{'winery.location':'edge'}"},
		topology: `<NodeTemplate id="a" type="T" xmlns:w="http://www.opentosca.org/winery/extensions/tosca/2013/02/12" w:x="1" w:location="edge"/>`,
	},
	{name: "a misspelt definition", types: plain + `<ServiceTemplat/>`, topology: pair, problems: []string{"2 warning unknown-key"}},
	{name: "a misspelt attribute", types: plain, topology: `<NodeTemplate id="a" type="T" minInstance="2"/>`, problems: []string{"3 warning unknown-key"}},
	{name: "an extension among the nodes", types: plain, topology: pair + `<Group xmlns="urn:y" name="g"/>`, problems: []string{"3 warning unknown-key"}},
	{
		name: "a value in an attribute, and a boundary's constraint", types: plain, topology: `<NodeTemplate id="a" type="T"><Properties><p k="1"/></Properties></NodeTemplate>`,
		rest:     `<BoundaryDefinitions><PropertyConstraints><PropertyConstraint/></PropertyConstraints></BoundaryDefinitions>`,
		problems: []string{"3 warning unknown-key", "4 warning unknown-key"},
	},
	{
		name: "a file that is picked from a folder", topology: nodeWith("a", "App", "<Port>1</Port>"),
		types:  strings.Replace(scripted, `reference="s.sh"/>`, `reference="."><Include pattern="s.sh"/></ArtifactReference>`, 1),
		values: map[string]string{"node:a properties interfaces Standard operations create implementation": "'./s.sh'"},
	},
	{
		name: "a pattern for files", topology: nodeWith("a", "App", "<Port>1</Port>"), problems: []string{"2 warning unsupported"},
		types: strings.Replace(scripted, `"s.sh"/>`, `"s.sh"><Exclude pattern="*.txt"/></ArtifactReference>`, 1),
	},
	{name: "a repeated attribute", types: plain, topology: `<NodeTemplate id="a" id="b" type="T"/>`, problems: []string{"3 error syntax"}},
	{name: "an unknown type", topology: `<NodeTemplate id="a" type="Gone"/>`, problems: []string{"3 error unknown-type"}},
	{name: "nodes share an ID", types: plain, topology: pair + pair, problems: []string{"3 error duplicate-name", "3 error duplicate-name"}},
	{name: "a loose end", types: plain, topology: pair + relationship("x", "HostedOn", "a", "c"), problems: []string{"3 error unknown-node"}},
	{name: "a loop of hosts", types: plain, topology: pair + relationship("x", "HostedOn", "a", "b") + relationship("y", "HostedOn", "b", "a"), problems: []string{"3 error cycle"}},
	{name: "a loop of types", types: `<NodeType name="T"><DerivedFrom typeRef="T"/></NodeType>`, topology: pair, problems: []string{"2 error cycle"}},
	{name: "a wrong count", types: plain, topology: `<NodeTemplate id="a" type="T" maxInstances="many"/>`, problems: []string{"3 error invalid-count"}},
	{name: "an entity", types: plain, topology: nodeWith("a", "T", "<k>&secret;</k>"), problems: []string{"3 error syntax"}},
}

func TestTranslation(t *testing.T) {
	for _, test := range translations {
		t.Run(test.name, func(t *testing.T) {
			c, problems := compile(t, map[string]string{"app.tosca": definitions(test.types, test.topology, test.rest), "s.sh": "true"}, "app.tosca")
			if got := summary(problems); !slices.Equal(got, test.problems) {
				t.Fatalf("got %q, want %q:\n%v", got, test.problems, problems)
			}
			for path, want := range test.values {
				if got := valueAt(t, c, path); got != want {
					t.Errorf("%s is %s, want %s", path, got, want)
				}
			}
		})
	}
}

func TestFilesAsTheyAreSaved(t *testing.T) {
	body := definitions(plain, nodeWith("a", "T", "<k>Gr<![CDATA[ü]]>n</k>"), "")
	declared := func(encoding string) string { return `<?xml version="1.0" encoding="` + encoding + `"?>` + "\r\n" }
	for name, text := range map[string]string{
		"Latin-1":                        declared("ISO-8859-1") + strings.ReplaceAll(body, "ü", "\xFC"),
		"a mark against the declaration": "\uFEFF" + declared("ISO-8859-1") + body,
		"UTF-8 that is called ASCII":     declared("US-ASCII") + body,
	} {
		c, problems := compile(t, map[string]string{"app.tosca": text}, "app.tosca")
		if len(problems) > 0 {
			t.Fatalf("%s: %v", name, problems)
		}
		if got := valueAt(t, c, ownValue+"k"); got != "'Grün'" {
			t.Errorf("%s: the value is %s", name, got)
		}
	}
	_, problems := compile(t, map[string]string{"app.tosca": body + "\nleft over"}, "app.tosca")
	if got := summary(problems); !slices.Equal(got, []string{"5 error syntax"}) {
		t.Errorf("text after the root gave %q", got)
	}
}

func TestRepositoriesAreSearchedByName(t *testing.T) {
	const entry = "servicetemplates/a/b/ServiceTemplate.tosca"
	const yaml = "tosca_definitions_version: tosca_simple_yaml_1_3\n"
	for want, files := range map[string]map[string]string{
		"'T'": {entry: definitions("", pair, ""), "nodetypes/urn%3Ax/t/NodeType.tosca": definitions(plain, "", "")},
		"'my.nodes.OS_20.04-w1'": {
			entry: yaml + "topology_template: {node_templates: {a: {type: my.nodes.OS_20.04-w1}}}",
			"nodetypes/my.nodes/OS_20.04-w1/NodeType.tosca": yaml + "node_types: {my.nodes.OS_20.04-w1: {derived_from: tosca.nodes.Root}}",
		},
	} {
		c, problems := compile(t, files, entry)
		if len(problems) > 0 {
			t.Fatal(problems)
		}
		if got := valueAt(t, c, "node:a properties type"); got != want {
			t.Errorf("the type is %s, want %s", got, want)
		}
	}
}

func TestLimits(t *testing.T) {
	var ancestors, attributes strings.Builder
	for i := range xmltree.MaxAttributes + 1 {
		fmt.Fprintf(&ancestors, `<NodeType name="T%d"><DerivedFrom typeRef="T%d"/></NodeType>`, i, i+1)
		fmt.Fprintf(&attributes, ` a%d=""`, i)
	}
	for want, source := range map[string]string{
		"nested too deeply":     definitions(strings.Repeat("<a>", xmltree.MaxDepth), "", ""),
		"too many XML elements": definitions(strings.Repeat("<a/>", xmltree.MaxElements), "", ""),
		"too many attributes":   definitions("<a"+attributes.String()+"/>", "", ""),
		"too many ancestors":    definitions(ancestors.String(), `<NodeTemplate id="a" type="T0"/>`, ""),
	} {
		_, problems := compile(t, map[string]string{"app.tosca": source}, "app.tosca")
		if len(problems) != 1 || problems[0].Code != diag.CodeLimit || !strings.Contains(problems[0].Message, want) || problems[0].Range.Line != 2 {
			t.Errorf("got %v, want %q", problems, want)
		}
	}
}

// FuzzTranslate holds the reader to giving a Clout, or an error with a place.
func FuzzTranslate(f *testing.F) {
	for _, test := range translations {
		f.Add(definitions(test.types, test.topology, test.rest))
	}
	plan, err := os.ReadFile(filepath.Join(testenv.Root(f), "examples", "opentosca", "php", "plans", "build.bpel"))
	if err != nil {
		f.Fatal(err)
	}
	_, process, _ := strings.Cut(strings.ReplaceAll(string(plan), "\n", " "), "?>")
	f.Add(definitions(scripted, nodeWith("app", "App", "")+nodeWith("apache", "App", ""), "<Plans><Plan id='p'><PlanModel>"+process+"</PlanModel></Plan></Plans>"))
	f.Fuzz(func(t *testing.T, source string) {
		if !xmltree.IsXML([]byte(source)) {
			return
		}
		c, problems := compile(t, map[string]string{"app.tosca": source, "s.sh": "true"}, "app.tosca")
		if (c == nil) != problems.HasErrors() {
			t.Fatalf("the Clout does not go with the problems %v", problems)
		}
		for _, p := range problems {
			if p.Code == "internal" || p.Severity == diag.Error && p.Range.Line == 0 {
				t.Fatalf("%v has no place, or no cause", p)
			}
		}
	})
}
