tosca_definitions_version: tosca_simple_yaml_1_3

description: A large store, with a replica on a second machine.

imports:
  - types.yaml

node_types:
  example.Replica:
    derived_from: tosca.nodes.SoftwareComponent
    requirements:
      - primary: { capability: tosca.capabilities.Endpoint.Database, relationship: tosca.relationships.ConnectsTo }

topology_template:
  substitution_mappings:
    node_type: example.Store
    substitution_filter:
      properties:
        - size: { equal: large }
    properties:
      port: [ port ]
    attributes:
      url: [ url ]
    capabilities:
      sql: [ primary, sql ]
    requirements:
      logs: [ primary, logs ]

  inputs:
    port: { type: integer }

  node_templates:
    primary:
      type: example.Engine
      properties:
        port: { get_input: port }
      requirements:
        - host: vm1

    replica:
      type: example.Replica
      requirements:
        - host: vm2
        - primary: primary

    vm1:
      type: tosca.nodes.Compute

    vm2:
      type: tosca.nodes.Compute

  outputs:
    url:
      value: { concat: [ "sql://cluster:", { get_property: [ primary, port ] } ] }
