tosca_definitions_version: tosca_simple_yaml_1_3
description: A kiosk, to try Clouts from Puccini with.
metadata:
  template_name: kiosk
  puccini.scriptlet:tosca.function.shout: |
    exports.evaluate = function (text) { return util.sprintf('%s!', text.toUpperCase()); };
  puccini.scriptlet:tosca.constraint.even: |
    exports.validate = function (value) { return value % 2 === 0; };
  puccini.scriptlet:kiosk.trim: |
    exports.convert = function (value) { return value.trim(); };
data_types:
  Label:
    derived_from: string
    metadata: {puccini.converter: kiosk.trim}
  Limits:
    properties:
      memory: {type: scalar-unit.size, constraints: [{greater_or_equal: 1 MB}]}
      workers: {type: integer, default: 2, constraints: [{in_range: [1, 16]}]}
      note: {type: string, required: false}
capability_types:
  Stock:
    derived_from: tosca.capabilities.Node
    properties:
      region: {type: string}
node_types:
  Store:
    derived_from: tosca.nodes.SoftwareComponent
    properties:
      port: {type: integer, constraints: [{even: []}, {less_than: 9000}]}
      disk: {type: scalar-unit.size, default: 1 GB}
    capabilities:
      stock: {type: Stock, occurrences: [0, 2]}
  Kiosk:
    derived_from: tosca.nodes.SoftwareComponent
    properties:
      title: {type: string, constraints: [{pattern: "[A-Z ]+!"}]}
      label: {type: Label}
      limits: {type: Limits}
      opened: {type: timestamp}
      hours: {type: range}
      ratio: {type: float, default: 1.0}
      timeout: {type: scalar-unit.time, default: 1.5 m, constraints: [{valid_values: [1.5 m, 2 m]}]}
      spare: {type: string, required: false}
      tags: {type: list, entry_schema: {type: string, constraints: [{min_length: 2}]}}
      prices: {type: map, key_schema: integer, entry_schema: float}
    attributes:
      visits: {type: integer}
    requirements:
    - store: {capability: Stock, relationship: tosca.relationships.DependsOn}
policy_types:
  Scale:
    derived_from: tosca.policies.Scaling
    properties:
      most: {type: integer}
topology_template:
  inputs:
    region: {type: string, default: north, constraints: [{valid_values: [north, south]}]}
    port: {type: integer, default: 8000}
    memory: {type: scalar-unit.size, default: 2 GiB}
    limits: {type: Limits, default: {memory: 10 MB}}
    extra: {type: list, entry_schema: integer, required: false}
    wait: {type: scalar-unit.frequency, required: false}
  node_templates:
    vm:
      type: tosca.nodes.Compute
      capabilities:
        host: {properties: {mem_size: {get_input: memory}}}
    north:
      type: Store
      properties: {port: {get_input: port}, component_version: 1.2.3.beta-4}
      capabilities: {stock: {properties: {region: north}}}
      requirements: [{host: vm}]
    south:
      type: Store
      properties: {port: 8002}
      capabilities: {stock: {properties: {region: south}}}
      requirements: [{host: vm}]
      artifacts:
        seed: {type: tosca.artifacts.File, file: seed.txt, deploy_path: /srv/seed.txt}
    kiosk:
      type: Kiosk
      properties:
        title: {shout: corner kiosk}
        label: "  fresh  "
        limits: {get_input: limits}
        opened: '2020-02-03T04:05:06.5+01:00'
        hours: [8, UNBOUNDED]
        tags: [aa, {get_input: region}]
        prices: {1: 0.5, 2: 2.0}
      requirements:
      - host: vm
      - store:
          capability: Stock
          node_filter:
            properties: [{port: {greater_than: 8001}}, {disk: {greater_than: 1000}}]
            capabilities:
            - stock: {properties: [{region: {valid_values: [north, south]}}]}
      interfaces:
        Standard:
          operations:
            start:
              implementation: start.sh
              inputs: {PORT: {get_property: [north, port]}}
              outputs: {visits: [SELF, visits]}
  groups:
    stores: {type: tosca.groups.Root, members: [north, south]}
  policies:
  - grow: {type: Scale, targets: [stores, kiosk], properties: {most: 3}}
  workflows:
    restart:
      steps:
        down: {target: kiosk, activities: [{set_state: stopping}], on_success: [up]}
        up: {target: kiosk, activities: [{call_operation: Standard.start}, {inline: greet}]}
    greet:
      steps:
        hello: {target: stores, activities: [{set_state: started}]}
  outputs:
    address: {value: {concat: [{get_input: region}, ":", {get_property: [north, port]}]}}
    memory: {type: scalar-unit.size, value: {get_property: [vm, host, mem_size]}}
