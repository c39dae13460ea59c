package library_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/partitura/partitura/compiler"
)

// TestEveryNameCompiles derives a type from each normative type under each of its names.
func TestEveryNameCompiles(t *testing.T) {
	sections := map[string]string{
		"artifacts": "artifact_types", "capabilities": "capability_types", "datatypes": "data_types",
		"groups": "group_types", "interfaces": "interface_types", "nodes": "node_types",
		"policies": "policy_types", "relationships": "relationship_types",
	}
	for profile, version := range map[string]string{
		"simple-1.0": "tosca_simple_yaml_1_0",
		"simple-1.1": "tosca_simple_yaml_1_1",
		"simple-1.2": "tosca_simple_yaml_1_2",
		"simple-1.3": "tosca_simple_yaml_1_3",
		"nfv-1.0":    "tosca_simple_profile_for_nfv_1_0",
	} {
		bodies := map[string]string{}
		for fullName, d := range load(t, profile) {
			names := append(otherNames(d), fullName)
			for _, name := range otherNames(d) {
				if !strings.HasPrefix(name, "tosca.") {
					names = append(names, "tosca:"+name)
				}
			}
			section := sections[strings.Split(fullName, ".")[1]]
			for i, name := range names {
				bodies[section] += fmt.Sprintf("  my.%s%d: {derived_from: %q}\n", fullName, i, name)
			}
		}
		text := "tosca_definitions_version: " + version + "\n"
		for _, section := range slices.Sorted(maps.Keys(bodies)) {
			text += section + ":\n" + bodies[section]
		}
		files := fstest.MapFS{"types.yaml": {Data: []byte(text)}}
		if problems := compiler.Validate(t.Context(), "types.yaml", compiler.Options{FS: files}); len(problems) > 0 {
			t.Errorf("%s:\n%v", profile, problems)
		}
	}
}
