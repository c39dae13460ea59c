tosca_definitions_version: tosca_simple_yaml_1_3
description: Every part that both versions have.
data_types:
  Port:
    derived_from: integer
    constraints: [greater_than: 0, in_range: [1, 65535]]
  Tree:
    properties:
      label: {type: string, default: leaf, constraints: [valid_values: [leaf, root]]}
      children: {type: list, entry_schema: Tree, required: false}
artifact_types:
  Script: {mime_type: text/x-sh, file_ext: [sh]}
capability_types:
  Socket:
    properties: {port: {type: Port, default: 80}}
    valid_source_types: [Client]
interface_types:
  Life:
    operations:
      start: {inputs: {delay: {type: integer, default: 0}}}
    notifications:
      died: {}
relationship_types:
  Calls:
    properties: {retries: {type: integer, default: 1}}
    valid_target_types: [Socket]
node_types:
  Server:
    properties:
      release: {type: version}
      tree: {type: Tree, default: {children: [{}, {label: root}]}}
    attributes: {address: {type: string}}
    capabilities: {socket: Socket}
    interfaces: {life: {type: Life}}
  Client:
    properties: {url: {type: string}}
    requirements:
      - server: {capability: Socket, node: Server, relationship: Calls, occurrences: [1, 2]}
group_types:
  Fleet: {members: [Server]}
policy_types:
  Revive: {targets: [Server, Fleet]}
topology_template:
  inputs:
    port: {type: Port, default: 8080}
  relationship_templates:
    patient: {type: Calls, properties: {retries: 9}}
  node_templates:
    old:
      type: Server
      properties: {release: "1.9"}
    new:
      copy: old
      properties: {release: "1.10"}
      capabilities: {socket: {properties: {port: {get_input: port}}}}
      artifacts: {boot: {type: Script, file: boot.sh}}
      interfaces:
        life:
          operations:
            start: {implementation: boot, inputs: {delay: 2}, outputs: {ip: [SELF, address]}}
    client:
      type: Client
      properties: {url: {concat: ["v", {get_property: [new, release]}]}}
      requirements:
        - server:
            relationship: patient
            node_filter:
              properties: [release: {greater_than: "1.9"}]
              capabilities: [socket: {properties: [port: {in_range: [8000, 9000]}]}]
  groups:
    fleet: {type: Fleet, members: [old, new]}
  policies:
    - revive:
        type: Revive
        targets: [fleet]
        triggers:
          crash:
            event: life.died
            condition: [address: [equal: lost]]
            action: [call_operation: life.start]
  workflows:
    restart:
      inputs: {wait: {type: integer, default: 5}}
      steps:
        first:
          target: new
          filter: [not: [address: [equal: ""]]]
          activities: [call_operation: {operation: life.start, inputs: {delay: {get_input: wait}}}]
          on_success: [second]
        second: {target: old, activities: [set_state: started]}
  outputs:
    address: {type: string, value: {get_attribute: [new, address]}}
  substitution_mappings:
    node_type: Server
    attributes: {address: [address]}
    capabilities: {socket: [new, socket]}
