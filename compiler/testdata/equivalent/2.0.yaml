tosca_definitions_version: tosca_2_0
description: Every part that both versions have.
data_types:
  Port:
    derived_from: integer
    validation: {$and: [$greater_than: [$value, 0], $in_range: [$value, [1, 65535]]]}
  Tree:
    properties:
      label: {type: string, default: leaf, validation: {$valid_values: [$value, [leaf, root]]}}
      children: {type: list, entry_schema: Tree, required: false}
artifact_types:
  Script: {mime_type: text/x-sh, file_ext: [sh]}
capability_types:
  Socket:
    properties: {port: {type: Port, default: 80}}
    valid_source_node_types: [Client]
interface_types:
  Life:
    operations:
      start: {inputs: {delay: {type: integer, default: 0}}}
    notifications:
      died: {}
relationship_types:
  Calls:
    properties: {retries: {type: integer, default: 1}}
    valid_capability_types: [Socket]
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
      - server: {capability: Socket, node: Server, relationship: Calls, count_range: [1, 2]}
group_types:
  Fleet: {members: [Server]}
policy_types:
  Revive: {targets: [Server, Fleet]}
service_template:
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
      capabilities: {socket: {properties: {port: {$get_input: port}}}}
      artifacts: {boot: {type: Script, file: boot.sh}}
      interfaces:
        life:
          operations:
            start: {implementation: boot, inputs: {delay: 2}, outputs: {ip: [SELF, address]}}
    client:
      type: Client
      properties: {url: {$concat: ["v", {$get_property: [new, release]}]}}
      requirements:
        - server:
            relationship: patient
            node_filter:
              $and:
                - $greater_than: [$get_property: [SELF, TARGET, release], "1.9"]
                - $in_range: [$get_property: [SELF, TARGET, CAPABILITY, socket, port], [8000, 9000]]
  groups:
    fleet: {type: Fleet, members: [old, new]}
  policies:
    - revive:
        type: Revive
        targets: [fleet]
        triggers:
          crash:
            event: life.died
            condition: {$equal: [$get_attribute: [SELF, address], lost]}
            action: [call_operation: life.start]
  workflows:
    restart:
      inputs: {wait: {type: integer, default: 5}}
      steps:
        first:
          target: new
          filter: [$not: [$equal: [$get_attribute: [SELF, address], ""]]]
          activities: [call_operation: {operation: life.start, inputs: {delay: {$get_input: wait}}}]
          on_success: [second]
        second: {target: old, activities: [set_state: started]}
  outputs:
    address: {type: string, value: {$get_attribute: [new, address]}}
  substitution_mappings:
    node_type: Server
    attributes: {address: address}
    capabilities: {socket: [new, socket]}
