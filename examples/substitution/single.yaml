tosca_definitions_version: tosca_simple_yaml_1_3

description: A small store, on one machine.

imports:
  - types.yaml

topology_template:
  substitution_mappings:
    node_type: example.Store
    substitution_filter:
      properties:
        - size: { equal: small }
    properties:
      port: [ port ]
    attributes:
      url: [ url ]
    capabilities:
      sql: [ engine, sql ]
    requirements:
      logs: [ engine, logs ]

  inputs:
    port: { type: integer }

  node_templates:
    engine:
      type: example.Engine
      properties:
        port: { get_input: port }
      requirements:
        - host: vm

    vm:
      type: tosca.nodes.Compute

  outputs:
    url:
      value: { concat: [ "sql://single:", { get_property: [ engine, port ] } ] }
