tosca_definitions_version: tosca_simple_yaml_1_3

description: The types of a three-tier shop.

node_types:
  shop.Server:
    derived_from: tosca.nodes.Compute
    properties:
      zone:
        type: string
        constraints:
          - valid_values: [east, west]

  shop.Api:
    derived_from: tosca.nodes.SoftwareComponent
    properties:
      database_url:
        type: string
    capabilities:
      endpoint: tosca.capabilities.Endpoint
    requirements:
      - database:
          capability: tosca.capabilities.Endpoint.Database
          relationship: tosca.relationships.ConnectsTo
    interfaces:
      Standard:
        operations:
          start:
            implementation: scripts/start.sh
            inputs:
              NAME: api
              UPSTREAM: {get_property: [SELF, database_url]}

  shop.Storefront:
    derived_from: tosca.nodes.WebApplication
    properties:
      api_url:
        type: string
    requirements:
      - api:
          capability: tosca.capabilities.Endpoint
          node: shop.Api
          relationship: tosca.relationships.ConnectsTo
    interfaces:
      Standard:
        operations:
          start:
            implementation: scripts/start.sh
            inputs:
              NAME: storefront
              UPSTREAM: {get_property: [SELF, api_url]}
