tosca_definitions_version: tosca_simple_yaml_1_3

capability_types:
  example.Logs:
    derived_from: tosca.capabilities.Endpoint

node_types:
  example.Store:
    description: A database, however it is built.
    derived_from: tosca.nodes.Root
    properties:
      port: { type: integer }
      size:
        type: string
        constraints:
          - valid_values: [ small, large ]
    attributes:
      url: { type: string }
    capabilities:
      sql: tosca.capabilities.Endpoint.Database
    requirements:
      - logs: { capability: example.Logs, relationship: tosca.relationships.ConnectsTo }

  example.Engine:
    derived_from: tosca.nodes.SoftwareComponent
    properties:
      port: { type: integer }
    capabilities:
      sql: tosca.capabilities.Endpoint.Database
    requirements:
      - logs: { capability: example.Logs, relationship: tosca.relationships.ConnectsTo }

  example.Shop:
    derived_from: tosca.nodes.Root
    properties:
      database_url: { type: string }
    requirements:
      - database: { capability: tosca.capabilities.Endpoint.Database, relationship: tosca.relationships.ConnectsTo }

  example.Collector:
    derived_from: tosca.nodes.Root
    capabilities:
      logs: example.Logs
