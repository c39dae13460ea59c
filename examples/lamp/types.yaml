tosca_definitions_version: tosca_simple_yaml_1_3

description: The types that the two applications have in common.

node_types:
  OpenStack:
    derived_from: tosca.nodes.Root
    properties:
      endpoint: {type: string}
    attributes:
      region: {type: string}
    capabilities:
      host: tosca.capabilities.Compute
    interfaces:
      Standard:
        operations:
          create:
            implementation: scripts/read-properties.sh
            inputs:
              ENDPOINT: {type: string, value: {get_property: [SELF, endpoint]}}
            outputs:
              REGION: [SELF, region]

  UbuntuVM:
    derived_from: tosca.nodes.Compute
    properties:
      address: {type: string, description: The address that the pretend cloud hands out.}
    requirements:
      - cloud: {capability: tosca.capabilities.Compute, node: OpenStack, relationship: tosca.relationships.HostedOn}
    interfaces:
      Standard:
        operations:
          create:
            implementation: scripts/create-vm.sh
            inputs:
              ADDRESS: {type: string, value: {get_property: [SELF, address]}}
              CORES: {type: integer, value: {get_property: [SELF, host, num_cpus]}}
            outputs:
              ADDRESS: [SELF, private_address]

relationship_types:
  SQLConnection:
    derived_from: tosca.relationships.ConnectsTo
