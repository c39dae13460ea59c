# Types for the tests of directives.
tosca_definitions_version: tosca_2_0
capability_types:
  Socket: {properties: {watts: {type: integer, default: 100}}}
relationship_types:
  Cable: {properties: {length: {type: integer, default: 1}}, attributes: {label: {type: string}}}
interface_types:
  Standard: {operations: {create: {}, delete: {}}}
node_types:
  Thing: {interfaces: {Standard: {type: Standard}}}
  Wall:
    derived_from: Thing
    properties:
      room: {type: string, default: hall}
      tags: {type: list, entry_schema: string, required: false}
    attributes: {meter: {type: string}}
    capabilities: {socket: Socket}
  Lamp:
    derived_from: Thing
    properties: {bulbs: {type: integer, default: 1}}
    attributes: {label: {type: string}}
    requirements: [plug: {capability: Socket, relationship: Cable}]
  Bulb:
    derived_from: Thing
    requirements: [plug: {capability: Socket, relationship: Cable, count_range: [0, 1]}]
  Strip:
    derived_from: Wall
    requirements: [plug: {capability: Socket, relationship: Cable}]
