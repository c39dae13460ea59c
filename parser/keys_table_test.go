package parser_test

// The table follows the specifications and must not be fitted to the decoders.
// Section numbers are those of TOSCA 1.3, then of 2.0.

const (
	description = "description: Text."
	metadata    = "metadata: {a: b}"
	properties  = "properties: {p: {type: string, required: false}}"
	attributes  = "attributes: {q: {type: string}}"
	interfaces  = "interfaces: {life: {type: Life}}"
	operations  = "operations: {run: run.sh}"
	assignSize  = "properties: {size: 1}"
	assignLoad  = "attributes: {load: 1}"
	assignLife  = "interfaces: {life: {<operations>run: run.sh</operations>}}"
	artifacts   = "artifacts: {x: {type: Script, file: run.sh}}"
	triggers    = "triggers: {t: {<event>: alarm, action: [{call_operation: life.run}]}}"
	steps       = "steps: {s: {target: a, activities: [{set_state: started}]}}"
	twoBoxes    = "node_templates: {a: {type: Box, requirements: [{plug: b}]}, b: {type: Box}}"
)

func inTopology(text string) string { return "<topology>: {" + twoBoxes + ", " + text + "}" }

func inNodeType(text string) string { return "node_types: {X: {" + text + "}}" }

func inNodeTemplate(text string) string {
	return "<topology>: {node_templates: {b: {type: Box}, x: {type: Box, " + text + "}}}"
}

func inStep(text string) string {
	return inTopology("workflows: {other: {" + steps + "}, w: {steps: {s: {target: a, " + text + "}}}}")
}

func inTrigger(text string) string {
	return inTopology("policies: [{x: {type: Rule, targets: [a], triggers: {t: {" + text + "}}}}]")
}

func inSubstitution(text string) string {
	return "<topology>: {node_templates: {a: {type: Box}}, inputs: {in: {type: integer, default: 1}}, " +
		"outputs: {out: {type: integer, value: 1}}, <workflows>substitution_mappings: {" + text + "}}"
}

var (
	// TOSCA 2.0, section 5.3, gives these two to every entity.
	common    = keys{description: v20, metadata: v20}
	described = keys{description: every, metadata: v20}
	annotated = keys{description: every, metadata: since11}
	// 3.7.1, 6.4.1
	typeKeys = annotated.and(keys{"version: 1.0.0": every})
	// 3.6.9, 9.3
	schemaKeys = described.and(keys{
		"type: string":                      every,
		"constraints: [{min_length: 1}]":    v1x,
		"validation: {$equal: [$value, a]}": v20,
		"key_schema: {type: string}; type: map; entry_schema: {type: string}": since13,
		"entry_schema: {type: string}; type: list":                            every,
	})
	// 3.6.10, 9.3
	propertyKeys = schemaKeys.and(keys{
		metadata:                since12,
		"required: false":       every,
		"default: a":            every,
		"status: experimental":  v1x | loosely(v20),
		"external-schema: '{}'": v12 | v13,
	})
	// 3.6.14, 9.7
	parameterKeys = propertyKeys.and(keys{"value: a": every})
	// 3.6.20, 11.2 and 11.3
	interfaceKeys = common.and(keys{operations: since13, "notifications: {done: run.sh}": since13})
	// 3.6.16 and 3.6.18, 11.8
	implementationKeys = common.and(keys{"primary: run.sh": every, "dependencies: [run.sh]": every})
)

var grammar = []entity{
	{name: "file", in: every, text: "@", keys: keys{ // 3.10, 6.1
		description:                                        every,
		metadata:                                           every,
		"namespace: 'urn:example'":                         v12 | v13,
		"profile: example":                                 v20,
		"dsl_definitions: {a: &a {b: c}}":                  every,
		"repositories: {r: 'https://r.test'}":              every,
		"imports: [types.yaml]":                            every,
		"artifact_types: {X: {derived_from: Script}}":      every,
		"data_types: {X: {derived_from: string}}":          every,
		"capability_types: {X: {derived_from: Socket}}":    every,
		"interface_types: {X: {derived_from: Life}}":       every,
		"relationship_types: {X: {derived_from: Cable}}":   every,
		"node_types: {X: {derived_from: Box}}":             every,
		"group_types: {X: {derived_from: Shelf}}":          every,
		"policy_types: {X: {derived_from: Rule}}":          every,
		"functions: {f: {signatures: [{result: string}]}}": v20,
		"topology_template: {" + twoBoxes + "}":            v1x,
		"service_template: {" + twoBoxes + "}":             v20,
	}},
	{name: "repository", in: every, text: "repositories: {r: {@}}", needs: "url: 'https://r.test'", keys: described.and(keys{ // 3.6.6, 6.5
		"url: 'https://r.test'":  every,
		"credential: {token: a}": v1x,
	})},
	{name: "import", in: every, text: "repositories: {r: {url: .}}, imports: [{@}]", needs: "<file>: types.yaml", keys: common.and(keys{ // 3.6.8, 6.8.1
		"file: types.yaml":             v1x,
		"url: types.yaml":              v20,
		"profile: kit; url":            v20,
		"repository: r":                every,
		"namespace_prefix: p":          v1x,
		"namespace_uri: 'urn:example'": v10 | v11 | loosely(v12|v13),
		"namespace: p":                 v20,
	})},
	{name: "function", in: v20, text: "functions: {f: {@}}", needs: "signatures: [{result: string}]", keys: common.and(keys{ // 10.4
		"signatures: [{result: string}]": v20,
	})},
	{name: "signature", in: v20, text: "functions: {f: {signatures: [{@}]}}", keys: common.and(keys{ // 10.4
		"arguments: [string]":          v20,
		"optional_arguments: [string]": v20,
		"variadic: true":               v20,
		"result: string":               v20,
		"implementation: twice.js":     v20,
	})},

	{name: "artifact type", in: every, text: "artifact_types: {X: {@}}", keys: typeKeys.and(keys{ // 3.7.4, 12.1
		"derived_from: Script":  every,
		"mime_type: text/plain": every,
		"file_ext: [txt]":       every,
		properties:              every,
	})},
	{name: "data type", in: every, text: "data_types: {X: {@}}", needs: "derived_from: string", keys: typeKeys.and(keys{ // 3.7.6, 9.2
		"derived_from: Record":              every,
		properties + "; derived_from":       every,
		"constraints: [{min_length: 1}]":    v1x,
		"validation: {$equal: [$value, a]}": v20,
		"key_schema: {type: string}; derived_from: map; entry_schema: {type: string}": since13,
		"entry_schema: {type: string}; derived_from: list":                            since13,
		// The standard's scalar types, which the published draft predates.
		"units: {m: 1}; derived_from: scalar":                             v20,
		"data_type: integer; derived_from: scalar; units: {m: 1}":         v20,
		"canonical_unit: m; derived_from: scalar; units: {m: 1}":          v20,
		"prefixes: {'': 1, k: 1000}; derived_from: scalar; units: {m: 1}": v20,
	})},
	{name: "capability type", in: every, text: "capability_types: {X: {@}}", keys: typeKeys.and(keys{ // 3.7.7, 8.1
		"derived_from: Socket":              every,
		properties:                          every,
		attributes:                          every,
		"valid_source_types: [Box]":         v1x,
		"valid_source_node_types: [Box]":    v20,
		"valid_relationship_types: [Cable]": v20,
	})},
	{name: "interface type", in: every, text: "interface_types: {X: {@}}", open: v1x, keys: typeKeys.and(keys{ // 3.7.5, 11.1
		"derived_from: Life":                           every,
		"inputs: {i: {type: string}}":                  every,
		"operations: {stop: {" + description + "}}":    since13,
		"notifications: {lost: {" + description + "}}": since13,
		"stop: {" + description + "}":                  v10 | v11 | v12 | loosely(v13),
	})},
	{name: "relationship type", in: every, text: "relationship_types: {X: {@}}", keys: typeKeys.and(keys{ // 3.7.10, 7.3
		"derived_from: Cable":              every,
		properties:                         every,
		attributes:                         every,
		interfaces:                         every,
		"valid_target_types: [Socket]":     v1x,
		"valid_capability_types: [Socket]": v20,
		"valid_target_node_types: [Box]":   v20,
		"valid_source_node_types: [Box]":   v20,
	})},
	{name: "node type", in: every, text: inNodeType("@"), keys: typeKeys.and(keys{ // 3.7.9, 7.1
		"derived_from: Box":         every,
		properties:                  every,
		attributes:                  every,
		interfaces:                  every,
		artifacts:                   every,
		"capabilities: {c: Socket}": every,
		"requirements: [{r: {capability: Socket, relationship: Cable}}]": every,
	})},
	{name: "group type", in: every, text: "group_types: {X: {@}}", keys: typeKeys.and(keys{ // 3.7.11, 16.1
		metadata:                      since11 | loosely(v10),
		"derived_from: Shelf":         every,
		properties:                    every,
		attributes:                    since11,
		"members: [Box]":              every,
		interfaces:                    v10 | v11 | v12 | loosely(v13),
		"capabilities: {c: Socket}":   v11 | v12 | loosely(v13),
		"requirements: [{r: Socket}]": v11 | v12 | loosely(v13),
	})},
	{name: "policy type", in: every, text: "policy_types: {X: {@}}", keys: typeKeys.and(keys{ // 3.7.12, 16.3
		metadata:             since11 | loosely(v10),
		"derived_from: Rule": every,
		properties:           every,
		"targets: [Box]":     every,
		triggers:             since11,
	})},

	{name: "property", in: every, text: inNodeType("properties: {p: {@}}"), needs: "type: string", keys: propertyKeys.and(keys{
		"value: a": v20, // 1.3 has it in refinements only
	})},
	{name: "attribute", in: every, text: inNodeType("attributes: {q: {@}}"), needs: "type: string", keys: schemaKeys.and(keys{ // 3.6.12, 9.5
		"constraints: [{min_length: 1}]": 0,
		"default: a":                     every,
		"status: experimental":           v1x,
	})},
	{name: "schema", in: every, text: inNodeType("properties: {p: {type: list, entry_schema: {@}}}"), needs: "type: string", keys: schemaKeys.and(keys{
		"entry_schema: {type: string}; type: list": since13 | loosely(v10|v11|v12), // which give schemas no grammar
	})},
	{name: "input", in: every, text: inTopology("inputs: {i: {@}}"), needs: "type: string", keys: parameterKeys.and(keys{
		"mapping: [a, load]; type: integer": v20,
	})},
	{name: "output", in: every, text: inTopology("outputs: {o: {@}}"), needs: "type: string; value: a", keys: parameterKeys.and(keys{ // 3.6.14, 9.7
		"mapping: [a, load]; type: integer; value":                                           loosely(v20), // "should not"
		"key_schema: {type: string}; type: map; entry_schema: {type: string}; value: {a: b}": since13,
		"entry_schema: {type: string}; type: list; value: [a]":                               every,
	})},
	{name: "capability", in: every, text: inNodeType("capabilities: {c: {@}}"), needs: "type: Socket", keys: described.and(keys{ // 3.7.2, 8.2
		"type: Socket": every,
		"properties: {size: {type: integer, default: 2}}": every,
		"attributes: {load: {type: integer}}":             every,
		"valid_source_types: [Box]":                       v1x,
		"valid_source_node_types: [Box]":                  v20,
		"valid_relationship_types: [Cable]":               v20,
		"occurrences: [0, 1]":                             v1x,
	})},
	{name: "requirement", in: every, text: inNodeType("requirements: [{r: {@}}]"), needs: "capability: Socket; relationship: Cable", keys: common.and(keys{ // 3.7.3, 8.5
		description:                        v20 | loosely(v1x), // as in the normative LoadBalancer
		"capability: Socket":               every,
		"node: Box":                        every,
		"relationship: Cable":              every,
		"occurrences: [0, 1]":              v1x,
		"count_range: [0, 1]":              v20,
		"node_filter: <filter>; node: Box": v20 | loosely(v1x), // 3.7.3.5.1
	})},
	{name: "relationship", in: every, text: inNodeType("requirements: [{r: {capability: Socket, relationship: {@}}}]"), needs: "type: Cable", keys: common.and(keys{ // 3.7.3.1.1, 8.5
		"type: Cable":                         every,
		interfaces:                            every,
		"properties: {size: {type: integer}}": v20,
		"attributes: {load: {type: integer}}": v20,
	})},
	{name: "interface", in: every, text: inNodeType("interfaces: {life: {@}}"), needs: "type: Life", open: v1x, keys: interfaceKeys.and(keys{
		"type: Life":                  every,
		"inputs: {i: {type: string}}": every,
		"run: run.sh":                 v10 | v11 | v12 | loosely(v13),
	})},
	{name: "operation", in: every, text: inNodeType("derived_from: Box, interfaces: {life: {<operations>run: {@}</operations>}}"), needs: "implementation: run.sh", keys: described.and(keys{ // 3.6.17, 11.4
		"implementation: run.sh":      every,
		"inputs: {i: {type: string}}": every,
		"outputs: {o: [SELF, load]}":  since13,
	})},
	{name: "notification", in: since13, text: inNodeType("derived_from: Box, interfaces: {life: {notifications: {done: {@}}}}"), keys: described.and(keys{ // 3.6.19, 11.6
		"implementation: run.sh":      since13,
		"inputs: {i: {type: string}}": v20,
		"outputs: {o: [SELF, load]}":  since13,
	})},
	{name: "operation implementation", in: every, text: inNodeTemplate("interfaces: {life: {<operations>run: {implementation: {@}}</operations>}}"), needs: "primary: run.sh", keys: implementationKeys.and(keys{
		"timeout: 60":          v12 | v13 | loosely(v20),
		"operation_host: SELF": v12 | v13,
	})},
	{name: "notification implementation", in: since13, text: inNodeTemplate("interfaces: {life: {notifications: {done: {implementation: {@}}}}}"), needs: "primary: run.sh", keys: implementationKeys.and(keys{
		"timeout: 60":          loosely(v20), // "should not"
		"operation_host: SELF": 0,
	})},
	{name: "artifact", in: every, text: "repositories: {r: 'https://r.test'}, " + inNodeTemplate("artifacts: {x: {@}}"), needs: "type: Script; file: run.sh", keys: described.and(keys{ // 3.6.7, 12.2
		"type: Script":            every,
		"file: run.sh":            every,
		"repository: r":           every,
		"deploy_path: /opt":       v1x,
		"artifact_version: 1.0.0": since13,
		"version: 1.0.0":          loosely(since13), // the grammar's spelling of artifact_version
		"checksum: abc; checksum_algorithm: MD5; repository: r": since13,
		"checksum_algorithm: MD5":                               since13,
		assignSize:                                              since13,
	})},

	{name: "topology", in: every, text: "<topology>: {@}", needs: twoBoxes, keys: described.and(keys{ // 3.9, 6.9
		twoBoxes:                                           every,
		"inputs: {i: {type: string}}":                      every,
		"outputs: {o: {value: a}}":                         every,
		"relationship_templates: {r: {type: Cable}}":       every,
		"groups: {g: {type: Shelf, members: [a]}}":         every,
		"policies: [{p: {type: Rule}}]":                    every,
		"substitution_mappings: {node_type: Box}":          every,
		"workflows: {w: {" + steps + "}}":                  since11,
		"functions: {f: {signatures: [{result: string}]}}": v20, // 10.4
	})},
	{name: "node template", in: every, text: "<topology>: {node_templates: {b: {type: Box}, x: {@}}}", needs: "type: Box", keys: annotated.and(keys{ // 3.8.3, 7.2
		"type: Box":                 every,
		"directives: [substitute]":  every,
		assignSize:                  every,
		assignLoad:                  every,
		assignLife:                  every,
		artifacts:                   every,
		"requirements: [{plug: b}]": every,
		"capabilities: {socket: {" + assignSize + "}}": every,
		"node_filter: <filter>; directives: [select]":  every,
		"copy: b; type": every,
		"count: 2":      v20,
		// Section 2.20 of 1.3 calls these two experimental.
		"occurrences: [1, 3]": loosely(v13),
		"instance_count: 2":   loosely(v13),
	})},
	{name: "relationship template", in: every, text: inTopology("relationship_templates: {r: {type: Cable}, x: {@}}"), needs: "type: Cable", keys: annotated.and(keys{ // 3.8.4, 7.4
		"type: Cable":   every,
		assignSize:      every,
		assignLoad:      every,
		assignLife:      every,
		"copy: r; type": every,
	})},
	{name: "capability assignment", in: every, text: inNodeTemplate("capabilities: {socket: {@}}"), keys: common.and(keys{ // 3.8.1, 8.4
		assignSize:               every,
		assignLoad:               every,
		"occurrences: [1, 2]":    v13,
		"directives: [internal]": v20,
	})},
	{name: "requirement assignment", in: every, text: inNodeTemplate("requirements: [{plug: {@}}]"), needs: "node: Box", keys: common.and(keys{ // 3.8.2, 8.7
		"node: b":                every,
		"capability: socket":     every,
		"relationship: Cable":    every,
		"node_filter: <filter>":  every,
		"occurrences: [1, 1]":    v13 | loosely(v10|v11|v12),
		"count: 1":               v20,
		"optional: true":         v20,
		"directives: [internal]": v20,
		"allocation: {size: 1}":  v20,
	})},
	{name: "relationship assignment", in: every, text: inNodeTemplate("requirements: [{plug: {node: b, relationship: {@}}}]"), needs: "type: Cable", keys: common.and(keys{ // 3.8.2, 8.7
		"type: Cable": every,
		assignSize:    every,
		assignLoad:    v20,
		assignLife:    every,
	})},
	{name: "interface assignment", in: every, text: inNodeTemplate("interfaces: {life: {@}}"), open: v1x, keys: interfaceKeys.and(keys{
		"inputs: {i: a}": every,
		"run: run.sh":    v10 | v11 | v12 | loosely(v13),
	})},
	{name: "operation assignment", in: every, text: inNodeTemplate("interfaces: {life: {<operations>run: {@}</operations>}}"), needs: "implementation: run.sh", keys: described.and(keys{ // 3.6.17, 11.5
		"implementation: run.sh":     every,
		"inputs: {i: a}":             every,
		"outputs: {o: [SELF, load]}": since13,
	})},
	{name: "notification assignment", in: since13, text: inNodeTemplate("interfaces: {life: {notifications: {done: {@}}}}"), keys: described.and(keys{ // 3.6.19, 11.7
		"implementation: run.sh":     since13,
		"inputs: {i: a}":             v20,
		"outputs: {o: [SELF, load]}": since13,
	})},
	{name: "node filter", in: v1x, text: inNodeTemplate("requirements: [{plug: {node: Box, node_filter: {@}}}]"), keys: keys{ // 3.6.5
		"properties: [{size: {equal: 1}}]":                             v1x,
		"capabilities: [{socket: {properties: [{size: {equal: 1}}]}}]": v1x,
	}},
	{name: "capability filter", in: v1x, text: inNodeTemplate("requirements: [{plug: {node: Box, node_filter: {capabilities: [{socket: {@}}]}}}]"), keys: keys{ // 3.6.5.2
		"properties: [{size: {equal: 1}}]": v1x,
	}},
	{name: "group", in: every, text: inTopology("groups: {x: {@}}"), needs: "type: Shelf; members: [a]", keys: annotated.and(keys{ // 3.8.5, 16.2
		metadata:       since11 | loosely(v10),
		"type: Shelf":  every,
		"members: [a]": every,
		assignSize:     every,
		assignLoad:     since13,
		"interfaces: {Standard: {create: run.sh}}; type: tosca.groups.Root": v10 | v11 | v12 | loosely(v13),
	})},
	{name: "policy", in: every, text: inTopology("policies: [{x: {@}}]"), needs: "type: Rule", keys: annotated.and(keys{ // 3.8.6, 16.4
		metadata:                    since11 | loosely(v10),
		"type: Rule":                every,
		"targets: [a]":              every,
		assignSize:                  every,
		triggers + "; targets: [a]": since11,
	})},
	{name: "trigger", in: since11, text: inTrigger("@"), needs: "<event>: alarm; action: [{call_operation: life.run}]", keys: described.and(keys{ // 3.6.22, 16.5
		"event: alarm; event_type":             since12 | loosely(v11),
		"event_type: alarm; event":             v11 | loosely(v12|v13),
		"action: [{call_operation: life.run}]": since11,
		"condition: <condition>":               since11,
		"target_filter: {node: a}":             v11 | v12 | v13,
		"schedule: {start_time: '2030-01-01T00:00:00Z', end_time: '2031-01-01T00:00:00Z'}": v11 | v12 | v13,
		// Before 1.3 the table lists these here, and the grammar under `condition`.
		"constraint: <condition>": loosely(v11 | v12),
		"period: 60 s":            loosely(v11 | v12),
		"evaluations: 2":          loosely(v11 | v12),
		"method: average":         loosely(v11 | v12),
	})},
	{name: "trigger condition", in: v11 | v12 | v13, text: inTrigger("<event>: alarm, action: [{call_operation: life.run}], condition: {@}"), needs: "constraint: <condition>", keys: keys{ // 3.6.22.2
		"constraint: <condition>": since11,
		"period: 60 s":            since11,
		"evaluations: 2":          since11,
		"method: average":         since11,
	}},
	{name: "event filter", in: v11 | v12 | v13, text: inTrigger("<event>: alarm, action: [{call_operation: life.run}], target_filter: {@}"), needs: "node: a", keys: keys{ // 3.6.21
		"node: a":            since11,
		"requirement: plug":  since11,
		"capability: socket": since11,
	}},

	{name: "workflow", in: since11, text: inTopology("workflows: {w: {@}}"), needs: steps, keys: annotated.and(keys{ // 3.8.7, 13.2
		steps:                         since11,
		"inputs: {i: {type: string}}": since11,
		"preconditions: [{target: a, condition: <condition>}]": v11 | v12 | v13,
		"precondition: <condition>":                            v20,
		"implementation: run.sh; steps":                        since13,
		"outputs: {o: [a, load]}":                              since13,
	})},
	{name: "precondition", in: v11 | v12 | v13, text: inTopology("workflows: {w: {" + steps + ", preconditions: [{@}]}}"), needs: "target: a", keys: keys{ // 3.6.26
		"target: a":                 since11,
		"target_relationship: plug": since11,
		"condition: <condition>":    since11,
	}},
	{name: "condition clause", in: v11 | v12 | v13, text: inStep("activities: [{set_state: started}], filter: [{@}]"), open: v1x, keys: keys{ // 3.6.25
		"and: <condition>":    since11,
		"or: <condition>":     since11,
		"not: <condition>":    v13,
		"assert: <condition>": v11 | v12 | loosely(v13),
	}},
	{name: "step", in: since11, text: inTopology("workflows: {w: {steps: {last: {target: b, activities: [{set_state: started}]}, s: {@}}}}"), needs: "target: a; activities: [{call_operation: life.run}]", keys: common.and(keys{ // 3.6.27, 13.2.2
		"target: a":                                         since11,
		"activities: [{set_state: started}]":                since11,
		"target_relationship: plug<source host>":            since11,
		"operation_host: SOURCE; target_relationship: plug": v11 | v12 | v13,
		"filter: <conditions>":                              since11,
		"on_success: [last]":                                since11,
		"on_failure: [last]":                                since11,
	})},
	{name: "activity", in: since11, text: inStep("activities: [{@}]"), open: every, keys: keys{ // 3.6.23, 13.2.3
		"delegate: install":        since11,
		"set_state: started":       since11,
		"call_operation: life.run": since11,
		"inline: other":            since11,
	}},
	{name: "delegate activity", in: since13, text: inStep("activities: [{delegate: {@}}]"), needs: "workflow: install", keys: common.and(keys{
		"workflow: install": since13,
		"inputs: {}":        since13,
	})},
	{name: "call activity", in: since13, text: inStep("activities: [{call_operation: {@}}]"), needs: "operation: life.run", keys: common.and(keys{
		"operation: life.run": since13,
		"inputs: {}":          since13,
	})},
	{name: "inline activity", in: since13, text: inStep("activities: [{inline: {@}}]"), needs: "workflow: other", keys: common.and(keys{
		"workflow: other": since13,
		"inputs: {}":      since13,
	})},

	{name: "substitution", in: every, text: inSubstitution("@"), needs: "node_type: Box", keys: common.and(keys{ // 3.8.13, 15.1
		"node_type: Box":                       every,
		"capabilities: {socket: [a, socket]}":  every,
		"requirements: <requirement mappings>": every,
		"properties: {size: <input>}":          since12,
		"attributes: {load: <output>}":         since13 | loosely(v12),
		"interfaces: {life: {run: w}}":         since12,
		"substitution_filter: <filter>":        since13,
	})},
	{name: "property mapping", in: v12 | v13, text: inSubstitution("node_type: Box, properties: {size: {@}}"), open: v1x, keys: keys{ // 3.8.8
		"mapping: [in]": v12 | v13,
		"value: 1":      loosely(v12 | v13),
	}},
	{name: "attribute mapping", in: v13, text: inSubstitution("node_type: Box, attributes: {load: {@}}"), needs: "mapping: [out]", keys: keys{ // 3.8.9
		"mapping: [out]": v13,
	}},
	{name: "capability mapping", in: v12 | v13, text: inSubstitution("node_type: Box, capabilities: {socket: {@}}"), needs: "mapping: [a, socket]", keys: keys{ // 3.8.10
		"mapping: [a, socket]":   v12 | v13,
		assignSize + "; mapping": v12 | v13,
		assignLoad + "; mapping": v12 | v13,
	}},
	{name: "requirement mapping", in: v12 | v13, text: inSubstitution("node_type: Box, requirements: {plug: {@}}"), needs: "mapping: [a, plug]", keys: keys{ // 3.8.11
		"mapping: [a, plug]":     v12 | v13,
		assignSize + "; mapping": loosely(v12 | v13),
		assignLoad + "; mapping": loosely(v12 | v13),
	}},
}
