tosca_definitions_version: tosca_simple_yaml_1_3

description: Types for installing software on hosts that tosca.allocate picks from an inventory.

data_types:
  Comparison:
    description: One path (attribute or property) and one literal.
    properties:
      attribute: {type: list, entry_schema: string, required: false}
      property: {type: list, entry_schema: string, required: false}
      string: {type: string, required: false}
      integer: {type: integer, required: false}
      float: {type: float, required: false}
      boolean: {type: boolean, required: false}
  Selector:
    description: A condition on a host. It has exactly one key.
    properties:
      and: {type: list, entry_schema: Selector, required: false}
      or: {type: list, entry_schema: Selector, required: false}
      not: {type: Selector, required: false}
      equal: {type: Comparison, required: false}
      greater_than: {type: Comparison, required: false}
      greater_or_equal: {type: Comparison, required: false}
      less_than: {type: Comparison, required: false}
      less_or_equal: {type: Comparison, required: false}

capability_types:
  Hosts:
    description: Each attribute has one value for each host of the provider.
    attributes:
      architecture: {type: string}
      vendor: {type: string}
      core_count: {type: integer}
      virtual: {type: boolean}

relationship_types:
  Installations:
    valid_target_types: [Hosts]
    properties:
      selector: {type: Selector, required: false}
      host_count: {type: integer, default: 1, constraints: [{greater_or_equal: 0}]}
      installations_per_host: {type: integer, default: 1, constraints: [{greater_or_equal: 1}]}
      provision: {type: boolean, default: false}

node_types:
  Provider:
    properties:
      can_provision: {type: boolean}
    capabilities:
      host: Hosts
  Application:
    requirements:
      - host: {capability: Hosts, relationship: Installations}
