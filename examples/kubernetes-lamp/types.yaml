# Apache and MySQL are not normative types. `clout kubernetes` knows them by these names.
tosca_definitions_version: tosca_simple_yaml_1_3

node_types:
  tosca.nodes.WebServer.Apache:
    derived_from: tosca.nodes.WebServer

  tosca.nodes.DBMS.MySQL:
    derived_from: tosca.nodes.DBMS
    properties:
      port: {type: integer, default: 3306}

  tosca.nodes.Database.MySQL:
    derived_from: tosca.nodes.Database

  lamp.PhpApplication:
    derived_from: tosca.nodes.WebApplication
    requirements:
      - database:
          capability: tosca.capabilities.Endpoint.Database
          relationship: tosca.relationships.ConnectsTo
