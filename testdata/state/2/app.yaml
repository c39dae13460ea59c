tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Store:
    derived_from: tosca.nodes.SoftwareComponent
    attributes: {port: {type: integer}}
topology_template:
  inputs:
    greeting: {type: string, default: hello}
  node_templates:
    vm: {type: Compute}
    db:
      type: Store
      requirements: [host: vm]
      interfaces: {Standard: {operations: {create: op.sh, delete: op.sh}}}
    app:
      type: SoftwareComponent
      requirements: [host: vm, dependency: db]
      interfaces:
        Standard:
          operations:
            configure: {implementation: op.sh, inputs: {greeting: {get_input: greeting}, port: {get_attribute: [db, port]}}}
  outputs:
    endpoint: {value: {concat: [{get_attribute: [vm, private_address]}, ":", {get_attribute: [db, port]}]}}
