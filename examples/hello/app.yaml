tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  inputs:
    servers: {type: integer, default: 1}
  node_templates:
    vm:
      type: Compute
      capabilities:
        scalable: {properties: {default_instances: {get_input: servers}, max_instances: 5}}
    web: {type: WebServer, interfaces: {Standard: {operations: {start: start.sh}}}}
