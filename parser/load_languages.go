package parser

import (
	"strings"

	"github.com/partitura/partitura/diag"
)

// refusesLanguage reports a file in one of the languages that look like TOSCA and are not.
func (r *run) refusesLanguage(root *node) bool {
	for _, sign := range []struct{ key, prefix, language, hint string }{
		{"heat_template_version", "", "OpenStack's Heat Orchestration Template (HOT)", ""},
		{versionKey, "cloudify_dsl", "Cloudify's DSL", ""},
		{versionKey, "alien_dsl", "Alien4Cloud's DSL", ""},
		{versionKey, "tosca_simple_unfurl", "Unfurl's dialect of TOSCA", ""},
		{"apiVersion", "unfurl/", "Unfurl's manifests", ""},
		{versionKey, "tosca_variability", "Vintner's Variability4TOSCA", "resolve its variability with Vintner, and compile the result"},
	} {
		if n := root.Get(sign.key); n != nil && strings.HasPrefix(n.Text, sign.prefix) {
			r.errorf(n, diag.CodeUnknownVersion, "this file is in the language of %s, which Partitura does not read", sign.language).Hint = sign.hint
			return true
		}
	}
	if key := unfurlDirective(root); key != nil {
		r.errorf(key, diag.CodeUnknownVersion, "%q belongs to the language of Unfurl, which Partitura does not read", key.Text)
		return true
	}
	return false
}

// unfurlDirective finds a key by which Unfurl merges in another file, at the top or in the topology.
func unfurlDirective(root *node) *node {
	for _, n := range []*node{root, root.Get("topology_template")} {
		for key := range n.Entries() {
			if strings.HasPrefix(key.Text, "+include") || strings.HasPrefix(key.Text, "+?include") {
				return key
			}
		}
	}
	return nil
}
