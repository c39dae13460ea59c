//go:build unix

package run_test

import (
	"bytes"
	"encoding/json"
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/partitura/partitura/internal/dev/testenv"
)

// xOperaOutputs are model-labelled, from the comments and the playbooks of each template. Only token2_output
// differs from those: xOpera splits at the whole text "-*-", and TOSCA at each of its characters.
var xOperaOutputs = map[string]string{
	"artifacts": `{"output_attribute_text_file": "This is an example file content.",
		"output_attribute_json_file": "{\"content\":\"This is an example JSON file content.\"}"}`,
	"attribute_mapping": `{"student_id_list": ["student-1", "student-4", "student-6", "student-3"]}`,
	"capability_attributes_properties": `{"output_cap_attr": " some_attribute", "output_cap_prop": " some_property",
		"output_req_attr": " some_integer", "output_req_prop": " some_string"}`,
	"hello": `{}`,
	"intrinsic_functions": `{"concat_output": "http://attribute1:property1", "join1_output": "tosca", "join2_output": "t_o_s_c_a",
		"join3_output": "input, attribute2, property2", "token1_output": "111", "token2_output": "", "attribute": "Attribute: property",
		"property": "Property: attribute", "properties": "Properties: property1 property2 property"}`,
	"outputs":         `{"output_prop": 123, "output_attr": "my_custom_attribute_value"}`,
	"policy_triggers": `{}`,
	"relationship_outputs": `{"output_node_attribute": "Node attribute", "output_relationship_attribute": "Relationship attribute",
		"output_relationship_property": "Relationship property", "output_relationship_input": "Relationship input",
		"output_pre_configure_source_attribute": "This is pre configure source attribute",
		"output_pre_configure_target_attribute": "This is pre configure target attribute",
		"output_post_configure_source_attribute": "Relationship attribute",
		"output_post_configure_source_property_attribute": "Relationship property",
		"output_post_configure_source_input_attribute": "Relationship input",
		"output_post_configure_source_txt_file_attribute": "This is an example file content.",
		"output_post_configure_target_attribute": "This is post configure target attribute"}`,
	"tosca_functions": `{}`,
	"../tests/integration/misc_tosca_types": `{"node_output_prop": 123, "node_output_attr": "my_custom_attribute_value",
		"relationship_output_prop": "rel_prop_test123", "relationship_output_attr": "This is a relationship attribute."}`,
}

// xOperaFiles are those that the playbooks write, with their contents.
var xOperaFiles = map[string][2]string{
	"hello":                                 {"/tmp/playing-opera/hello/hello.txt", "default-marker"},
	"../tests/integration/misc_tosca_types": {"/tmp/opera-test/hello/hello.txt", "Hello from Ansible and xOpera!\n"},
}

func TestExamplesOfXOpera(t *testing.T) {
	testenv.Program(t, "ansible-playbook")
	for name, outputs := range xOperaOutputs {
		t.Run(name, func(t *testing.T) {
			u, folder := newUser(t), testenv.Shared(t, "wild", "xopera", "examples", name)
			compile := []string{folder + "/service.yaml"}
			if _, err := os.Stat(folder + "/inputs.yaml"); err == nil {
				compile = append(compile, "-n", folder+"/inputs.yaml")
			}
			u.expect(0, "tosca compile --offline -o app.clout", compile...)
			stdout, _ := u.expect(0, "clout run install app.clout --state state --local -f json --show-secrets")
			var got, want map[string]any
			u.check(json.Unmarshal([]byte(stdout), &got))
			// Before 2.19, Ansible reads a text that is JSON, and so loses its layout.
			if text, ok := got["output_attribute_json_file"].(string); ok {
				var compact bytes.Buffer
				u.check(json.Compact(&compact, []byte(text)))
				got["output_attribute_json_file"] = compact.String()
			}
			if u.check(json.Unmarshal([]byte(outputs), &want)); !reflect.DeepEqual(got, want) {
				t.Errorf("the outputs are %s", stdout)
			}
			file := xOperaFiles[name]
			if content, _ := os.ReadFile(file[0]); string(content) != file[1] {
				t.Errorf("%s holds %q", file[0], content)
			}
			u.expect(0, "clout run uninstall app.clout --state state --local")
			if _, err := os.Stat(file[0]); err == nil {
				t.Errorf("%s is left", file[0])
			}
		})
	}
}

func TestTriggersOfXOpera(t *testing.T) {
	testenv.Program(t, "ansible-playbook")
	for folder, c := range map[string]struct{ node, event, log, other, reason string }{
		"examples/policy_triggers": {"openstack_vm", "scale_up_trigger", "Insert tasks for scaling up", "auto_scale_trigger", "its schedule ended"},
		"tests/integration/notify": {"aws_lambda", "scale_down_trigger", "95", "", ""},
	} {
		t.Run(c.node, func(t *testing.T) {
			u := newUser(t)
			u.expect(0, "tosca compile --offline -o app.clout", testenv.Shared(t, "wild", "xopera", folder, "service.yaml"))
			u.expect(0, install)
			stdout, stderr := u.expect(0, "clout notify -v --state state -a cpu_load=95", c.node, c.event)
			if strings.Count(stdout, "fired for "+c.node) != 1 || !regexp.MustCompile(`\| .*`+c.log).MatchString(stderr) {
				t.Errorf("got\n%s%s", stdout, stderr)
			}
			if c.other == "" {
				return
			}
			if stdout, _ := u.expect(0, "clout notify --state state", c.node, c.other); !strings.Contains(stdout, c.reason) {
				t.Errorf("got\n%s", stdout)
			}
		})
	}
}
