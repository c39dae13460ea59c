tosca_definitions_version: tosca_simple_yaml_1_3
relationship_types:
  Uses:
    derived_from: tosca.relationships.DependsOn
    interfaces: {Configure: {operations: {add_target: op.sh, remove_target: op.sh}}}
node_types:
  Part:
    derived_from: tosca.nodes.SoftwareComponent
    interfaces: {Standard: {operations: {create: op.sh, start: op.sh, stop: op.sh, delete: op.sh}}}
topology_template:
  inputs:
    release: {type: string, default: "1"}
    db_password: {type: string}
  node_templates:
    vm: {type: Compute}
    db:
      type: Part
      requirements: [host: vm]
      interfaces: {Standard: {operations: {create: {inputs: {password: {get_input: db_password}}}}}}
    app:
      type: Part
      requirements: [host: vm, dependency: {node: db, relationship: Uses}]
      interfaces: {Standard: {operations: {create: {inputs: {release: {get_input: release}}}}}}
