package library_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"github.com/partitura/partitura/library"
)

var allProfiles = []string{"simple-1.0", "simple-1.1", "simple-1.2", "simple-1.3", "nfv-1.0"}

type definition = map[string]any

// load gives a profile's types by full name, with each layer laid over the last.
func load(t *testing.T, profile string) map[string]definition {
	t.Helper()
	types := map[string]definition{}
	for _, file := range library.ProfileLayers(profile) {
		var document struct {
			Version  string                           `yaml:"tosca_definitions_version"`
			Sections map[string]map[string]definition `yaml:",inline"`
		}
		if err := yaml.Unmarshal(file.Data, &document); err != nil {
			t.Fatalf("%s: %v", file.Name, err)
		}
		for _, section := range document.Sections {
			maps.Copy(types, section)
		}
	}
	if len(types) == 0 {
		t.Fatalf("%s has no types", profile)
	}
	return types
}

func otherNames(d definition) []string {
	metadata, _ := d["metadata"].(map[string]any)
	names, _ := metadata["partitura.names"].(string)
	return strings.Fields(names)
}

func references(value any) []string {
	var found []string
	switch value := value.(type) {
	case string:
		if strings.HasPrefix(value, "tosca.") {
			found = append(found, value)
		}
	case []any:
		for _, item := range value {
			found = append(found, references(item)...)
		}
	case map[string]any:
		for _, item := range value {
			found = append(found, references(item)...)
		}
	}
	return found
}

func TestUnknownProfile(t *testing.T) {
	if layers := library.ProfileLayers("simple-2.0"); layers != nil {
		t.Errorf("got %d layers, want none", len(layers))
	}
}

func TestProfilesAreSelfContained(t *testing.T) {
	for _, profile := range allProfiles {
		types := load(t, profile)
		for name, d := range types {
			if d["description"] == nil || len(otherNames(d)) == 0 {
				t.Errorf("%s: %s lacks a description or a short name", profile, name)
			}
			for _, reference := range references(d) {
				if types[reference] == nil {
					t.Errorf("%s: %s refers to the unknown %s", profile, name, reference)
				}
			}
		}
	}
}

func TestNamesAreUniqueInTheirFamily(t *testing.T) {
	for _, profile := range allProfiles {
		owners := map[[2]string]string{}
		for name, d := range load(t, profile) {
			family := strings.Split(name, ".")[1]
			for _, other := range append(otherNames(d), name) {
				if owner, taken := owners[[2]string{family, other}]; taken {
					t.Errorf("%s: %s names both %s and %s", profile, other, owner, name)
				}
				owners[[2]string{family, other}] = name
			}
		}
	}
}

func TestAncestry(t *testing.T) {
	for _, c := range []struct{ profile, name, want string }{
		{"simple-1.3", "tosca.nodes.Compute", "Compute Abstract.Compute Root"},
		{"simple-1.1", "tosca.nodes.Compute", "Compute Root"},
		{"simple-1.2", "tosca.capabilities.Compute", "Compute Container Root"},
		{"simple-1.1", "tosca.capabilities.Container", "Container Compute Root"},
		{"simple-1.3", "tosca.nodes.Storage.BlockStorage", "Storage.BlockStorage Abstract.Storage Root"},
		{"simple-1.1", "tosca.nodes.Storage.BlockStorage", "Storage.BlockStorage Root"},
		{"simple-1.0", "tosca.nodes.Storage.BlockStorage", "BlockStorage Root"},
		{"simple-1.3", "tosca.artifacts.Implementation.Bash", "Implementation.Bash Implementation Root"},
		{"simple-1.3", "tosca.relationships.network.BindsTo", "BindsTo DependsOn Root"},
		{"nfv-1.0", "tosca.capabilities.nfv.HA.ActivePassive", "HA.ActivePassive HA Root"},
		{"nfv-1.0", "tosca.relationships.nfv.VirtualLinksTo", "VirtualLinksTo LinksTo DependsOn Root"},
		{"nfv-1.0", "tosca.nodes.nfv.VDU.Compute", "VDU.Compute Compute Abstract.Compute Root"},
	} {
		types := load(t, c.profile)
		var got []string
		for d := types[c.name]; d != nil && len(got) <= len(types); {
			got = append(got, otherNames(d)[0])
			parent, _ := d["derived_from"].(string)
			d = types[parent]
		}
		if !slices.Equal(got, strings.Fields(c.want)) {
			t.Errorf("%s: %s has the ancestry %v, want %s", c.profile, c.name, got, c.want)
		}
	}
}
