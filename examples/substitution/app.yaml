tosca_definitions_version: tosca_simple_yaml_1_3

description: A shop that leaves open how its database is built.

imports:
  - types.yaml

topology_template:
  inputs:
    db_port: { type: integer, default: 5432 }
    db_size: { type: string, default: small }

  node_templates:
    shop:
      type: example.Shop
      properties:
        database_url: { get_attribute: [ db, url ] }
      requirements:
        - database: db

    db:
      type: example.Store
      directives: [ substitute ]
      properties:
        port: { get_input: db_port }
        size: { get_input: db_size }
      requirements:
        - logs: collector

    collector:
      type: example.Collector

  outputs:
    database_url:
      value: { get_property: [ shop, database_url ] }
